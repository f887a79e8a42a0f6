package starter

import (
	"bytes"
	"encoding/json"
	"strconv"

	"go.yaml.in/yaml/v4"

	"slipway/internal/installconfig"
)

// file has the fields that the questions fill, in the order that people write them.
type file struct {
	APIVersion string `yaml:"apiVersion"`
	Metadata   struct {
		Name string `yaml:"name"`
	} `yaml:"metadata"`
	BaseDomain   string           `yaml:"baseDomain"`
	Platform     map[string]cloud `yaml:"platform"`
	ControlPlane pool             `yaml:"controlPlane"`
	Compute      []pool           `yaml:"compute"`
	Networking   struct {
		MachineNetwork []network `yaml:"machineNetwork"`
	} `yaml:"networking,omitempty"`
	PullSecret string `yaml:"pullSecret,omitempty"`
	SSHKey     string `yaml:"sshKey,omitempty"`
}

type cloud struct {
	Region      string `yaml:"region,omitempty"`
	DomainGroup string `yaml:"baseDomainResourceGroupName,omitempty"`
}

type pool struct {
	Name         string `yaml:"name"`
	Replicas     count  `yaml:"replicas"`
	Architecture string `yaml:"architecture,omitempty"`
}

type network struct {
	CIDR string `yaml:"cidr"`
}

// count stays text if it is not a number, for the loader to refuse.
type count string

func (c count) MarshalYAML() (any, error) {
	if number, err := strconv.Atoi(string(c)); err == nil {
		return number, nil
	}
	return string(c), nil
}

func render(a Answers) ([]byte, error) {
	f := file{
		APIVersion:   "v1",
		BaseDomain:   a[BaseDomain],
		Platform:     map[string]cloud{a[Platform]: {a[Region], a[DomainGroup]}},
		ControlPlane: pool{installconfig.MasterPool, count(a[Masters]), a[Architecture]},
		Compute:      []pool{{installconfig.WorkerPool, count(a[Workers]), a[Architecture]}},
		PullSecret:   oneLine(a[PullSecret]),
		SSHKey:       a[SSHKey],
	}
	f.Metadata.Name = a[Name]
	if cidr := a[MachineNetwork]; cidr != "" {
		f.Networking.MachineNetwork = []network{{cidr}}
	}
	text, err := yaml.Dump(f, yaml.WithLineWidth(-1))
	return append([]byte("# \"slipway explain installconfig\" describes every field.\n"), text...), err
}

// oneLine leaves what is not JSON as it is, for the loader to refuse.
func oneLine(secret string) string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(secret)) != nil {
		return secret
	}
	return compact.String()
}
