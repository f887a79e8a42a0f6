package schema

import (
	"encoding/json"
	"fmt"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"slipway/internal/release"
)

// Percentage is the pattern of the text that maxUnavailable takes in place of a number.
const Percentage = `^[0-9]+%$`

// MachineConfigKinds returns the kinds in machineconfiguration.openshift.io that every local cluster has.
func MachineConfigKinds() []string {
	return []string{"MachineConfig", "MachineConfigPool", "ControllerConfig", "KubeletConfig", "ContainerRuntimeConfig"}
}

// CRD returns the JSON of a kind's CustomResourceDefinition, ready to install:
// the most stable version that a release serves in its default feature set.
// It returns false when the release has no such kind.
func CRD(version release.Version, group, kind string) ([]byte, bool) {
	target := Target{Release: version}
	for _, resource := range Versions(group, kind) {
		if !resource.ServedBy(target) {
			continue
		}
		definition := resource.Described(target)
		// The API server documents metadata itself, and refuses a definition that does.
		Edit(Root(definition), []string{"metadata"}, func(s *Schema) { s.Description = "" })
		if group == mcfgv1.GroupName {
			refineMachineConfigKind(definition)
		}
		return mustGet(json.Marshal(definition)), true
	}
	return nil, false
}

// refineMachineConfigKind adds what the API library's definitions leave out.
func refineMachineConfigKind(definition *apiextensionsv1.CustomResourceDefinition) {
	version := &definition.Spec.Versions[0]
	switch definition.Spec.Names.Kind {
	case "MachineConfigPool":
		Edit(Root(definition), []string{"spec", "maxUnavailable"}, func(s *Schema) { s.Pattern = Percentage })
	case "ControllerConfig":
		version.AdditionalPrinterColumns = conditionColumns("Completed", string(mcfgv1.TemplateControllerCompleted))
	case "KubeletConfig", "ContainerRuntimeConfig":
		version.AdditionalPrinterColumns = conditionColumns("Success", "Success")
	}
}

func conditionColumns(heading, condition string) []apiextensionsv1.CustomResourceColumnDefinition {
	return []apiextensionsv1.CustomResourceColumnDefinition{
		{Name: heading, Type: "string", JSONPath: fmt.Sprintf(".status.conditions[?(@.type==%q)].status", condition)},
		{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"},
	}
}
