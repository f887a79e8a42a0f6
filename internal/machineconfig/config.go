// Package machineconfig reads, checks, renders and compares MachineConfigs. It
// is pure, and is the one renderer behind validation, bootstrap and the cluster.
package machineconfig

import (
	"github.com/coreos/ignition/v2/config/v3_5/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/parallel"
)

// Kind is the kind of a MachineConfig, in the group mcfgv1.GroupName.
const Kind = "MachineConfig"

// RoleLabel is the label by which pools select their MachineConfigs.
const RoleLabel = mcfgv1.MachineConfigRoleLabelKey

// Config is one MachineConfig. Its Object and its Ignition hold the same
// config, so neither is changed in place.
type Config struct {
	// Object is the MachineConfig as the API has it.
	Object *mcfgv1.MachineConfig
	// Ignition is Object.Spec.Config, translated to spec 3.5.
	Ignition types.Config
	// Document is where the object was written. It is nil unless Parse read it.
	Document *document.Object

	// written is Ignition with each list's items at the indexes that they have
	// in Object: spec 2 allows repeats, which translation folds together.
	written types.Config
}

// New returns a generated MachineConfig for a role. Its content is not checked.
func New(name, role string, ignition types.Config) Config {
	config := fromIgnition(ignition)
	config.Object.ObjectMeta = metav1.ObjectMeta{Name: name, Labels: map[string]string{RoleLabel: role}}
	return config
}

func fromIgnition(ignition types.Config) Config {
	config := withoutJSON(ignition)
	config.writeJSON()
	return config
}

// withoutJSON leaves Object.Spec.Config empty.
func withoutJSON(ignition types.Config) Config {
	ignition.Ignition.Version = types.MaxVersion.String()
	object := &mcfgv1.MachineConfig{TypeMeta: metav1.TypeMeta{APIVersion: mcfgv1.GroupVersion.String(), Kind: Kind}}
	return Config{Object: object, Ignition: ignition, written: ignition}
}

func (c Config) writeJSON() { c.Object.Spec.Config.Raw = marshal(compact(c.Ignition)) }

// Parse reads and checks the MachineConfigs among some documents. Those with
// errors are reported and left out.
func Parse(documents document.Set) ([]Config, diag.List) {
	type parsed struct {
		Config
		findings diag.List
	}
	all := parallel.Map(documents.OfKind(mcfgv1.GroupName, Kind), func(source *document.Object) (p parsed) {
		p.Config = Config{Object: new(mcfgv1.MachineConfig), Document: source}
		if p.findings = source.Decode(p.Object); len(p.findings) == 0 {
			p.findings = p.load()
		}
		return p
	})
	var configs []Config
	var findings diag.List
	for _, p := range all {
		if p.findings.Err() == nil {
			configs = append(configs, p.Config)
		}
		findings = append(findings, p.findings...)
	}
	return configs, findings
}

// FromObject checks a MachineConfig from the API, as Parse checks a document.
// Its findings name the object in place of a file.
func FromObject(object *mcfgv1.MachineConfig) (Config, diag.List) {
	config := Config{Object: object}
	findings := config.load()
	return config, findings
}

// Name returns the MachineConfig's name.
func (c Config) Name() string { return c.Object.Name }

// Role returns the value of the role label.
func (c Config) Role() string { return c.Object.Labels[RoleLabel] }

func (c Config) errorAt(field, problem, fix string) diag.Finding {
	position := diag.Position{File: Kind + " " + c.Name()}
	if c.Document != nil {
		position = c.Document.Locate(field)
	}
	return diag.ErrorAt(position, field, problem, fix)
}

func (c Config) warningAt(field, problem, fix string) diag.Finding {
	finding := c.errorAt(field, problem, fix)
	finding.Severity = diag.Warning
	return finding
}
