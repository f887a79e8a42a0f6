// Package nodeconfig says what goes on a local cluster's masters and workers:
// the base MachineConfigs, and the credentials that are served beside them.
// It is pure. The host uses it to find mistakes early, and the bootstrap node
// to serve the result.
package nodeconfig

import (
	"errors"
	"io/fs"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/vincent-petithory/dataurl"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform/local/plan"
)

// Base makes the MachineConfigs that turn the node image into masters and workers.
func Base(cluster plan.Plan, documents document.Set) ([]machineconfig.Config, error) {
	proxy, errProxy := manifests.EffectiveProxy(documents)
	trusted, errTrusted := manifests.EffectiveTrustBundle(documents)
	if err := errors.Join(errProxy, errTrusted); err != nil {
		return nil, err
	}
	var configs []machineconfig.Config
	add := func(name string, pool plan.Role, contents ignition.Config) {
		configs = append(configs, machineconfig.New(name, string(pool), contents))
	}
	for _, pool := range plan.Pools {
		add("01-"+string(pool)+"-container-runtime", pool, ContainerRuntime(proxy, trusted))
		add("01-"+string(pool)+"-kubelet", pool, kubelet(cluster, pool))
	}
	add("01-master-control-plane", plan.Master, controlPlane(cluster))
	return configs, nil
}

// Render merges MachineConfigs into one for each pool.
func Render(configs []machineconfig.Config) (map[plan.Role]machineconfig.Config, diag.List) {
	rendered := map[plan.Role]machineconfig.Config{}
	var findings diag.List
	for _, pool := range plan.Pools {
		config, more := machineconfig.Render(string(pool), configs)
		rendered[pool], findings = config, append(findings, more...)
	}
	return rendered, findings
}

func config(files []ignition.File, units ...ignition.Unit) ignition.Config {
	return ignition.Config{
		Ignition: ignition.Ignition{Version: ignition.MaxVersion.String()},
		Storage:  ignition.Storage{Files: files},
		Systemd:  ignition.Systemd{Units: units},
	}
}

func file(path string, mode fs.FileMode, contents []byte) ignition.File {
	return ignition.File{
		Node: ignition.Node{Path: path, Overwrite: new(true)},
		FileEmbedded1: ignition.FileEmbedded1{
			Mode:     new(int(mode)),
			Contents: ignition.Resource{Source: new("data:," + dataurl.Escape(contents))},
		},
	}
}

func enabled(name, contents string) ignition.Unit {
	return ignition.Unit{Name: name, Enabled: new(true), Contents: &contents}
}
