package bootkube

import (
	_ "embed"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
	"slipway/internal/release"
	"slipway/internal/schema"
)

//go:embed addons.yaml
var addons string

// objects lists all that the new cluster is to hold: the add-ons, CRDs for the
// OpenShift kinds in use, the install directory's documents and the
// MachineConfigs that nodes booted with. A document wins over an object of ours.
func objects(in inputs, configs []machineconfig.Config) (document.Set, error) {
	ours, findings := document.Parse("the built-in add-ons", []byte(fillAddons(in.Plan)))
	parse := func(source string, data []byte) {
		parsed, more := document.Parse(source, data)
		ours, findings = append(ours, parsed...), append(findings, more...)
	}
	for _, kind := range kindsInUse(in.documents) {
		if crd, known := schema.CRD(release.Default, kind.Group, kind.Kind); known {
			parse("the built-in CRDs", crd)
		}
	}
	for _, config := range configs {
		data, err := json.Marshal(config.Object)
		if err != nil {
			return nil, err
		}
		parse("the generated MachineConfigs", data)
	}
	theirs := map[document.Key]bool{}
	for _, object := range in.documents {
		theirs[object.Key] = true
	}
	ours = slices.DeleteFunc(ours, func(object *document.Object) bool { return theirs[object.Key] })
	return append(ours, in.documents...), findings.Err()
}

func fillAddons(cluster plan.Plan) string {
	values := map[string]string{
		"JOINING_USER":     nodeconfig.JoiningUser,
		"API_SERVER_USER":  nodeconfig.APIServerUser,
		"KUBE_PROXY_IMAGE": image.KubeProxy,
		"COREDNS_IMAGE":    image.CoreDNS,
		"POD_NETWORK":      cluster.Pods.String(),
		"DNS_ADDRESS":      cluster.DNSService().String(),
		"API_HOST":         cluster.InternalAPIHost(),
		"API_PORT":         strconv.Itoa(plan.APIPort),
	}
	return os.Expand(addons, func(name string) string { return values[name] })
}

// kindsInUse are the machine-config kinds and those of the documents, each once.
func kindsInUse(documents document.Set) []metav1.GroupKind {
	var kinds []metav1.GroupKind
	for _, kind := range schema.MachineConfigKinds() {
		kinds = append(kinds, metav1.GroupKind{Group: mcfgv1.GroupName, Kind: kind})
	}
	for _, object := range documents {
		if kind := (metav1.GroupKind{Group: object.Group, Kind: object.Kind}); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
