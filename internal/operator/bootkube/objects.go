package bootkube

import (
	_ "embed"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/manifests"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
	"slipway/internal/release"
	"slipway/internal/schema"
)

//go:embed addons.yaml
var addons string

//go:embed operator.yaml
var operatorAccess string

// objects lists all that the new cluster is to hold: the add-ons, what the
// operator needs, the MachineConfigs that nodes booted with, the install directory's
// documents, and CRDs for the OpenShift kinds among them. A document wins over an object of ours.
func objects(in inputs, machines nodeconfig.Inputs, rendered nodeconfig.Result) (document.Set, error) {
	ours, findings := document.Parse("the built-in add-ons", []byte(fillAddons(addons+"---\n"+operatorAccess, in.Plan)))
	parse := func(source string, data []byte, err error) {
		parsed, more := document.Parse(source, data)
		ours, findings = append(ours, parsed...), slices.Concat(findings, more, diag.From(err))
	}
	machines.Controller.Spec.RootCAData, machines.Controller.Spec.KubeAPIServerServingCAData = in.RootCA, in.APIServingCA
	generated := []runtime.Object{machines.Controller}
	for _, pool := range machines.Pools {
		generated = append(generated, pool, nodeconfig.Published(rendered.Pools[pool.Name].Config))
	}
	for _, config := range rendered.Generated {
		generated = append(generated, nodeconfig.Published(config))
	}
	for _, kind := range kindsInUse(slices.Concat(ours, in.documents)) {
		if crd, known := schema.CRD(release.Default, kind.Group, kind.Kind); known {
			parse("the built-in CRDs", crd, nil)
		}
	}
	for _, object := range generated {
		data, err := json.Marshal(object)
		parse("the generated machine configuration", data, err)
	}
	theirs := map[document.Key]bool{}
	for _, object := range in.documents {
		theirs[object.Key] = true
	}
	ours = slices.DeleteFunc(ours, func(object *document.Object) bool { return theirs[object.Key] })
	return append(ours, in.documents...), findings.Err()
}

func fillAddons(text string, cluster plan.Plan) string {
	values := map[string]string{
		"JOINING_USER":     nodeconfig.JoiningUser,
		"API_SERVER_USER":  nodeconfig.APIServerUser,
		"OPERATOR_USER":    nodeconfig.OperatorUser,
		"POOLS_SECRET":     seed.PoolsName,
		"SERVER_SECRET":    manifests.ConfigServerSecret,
		"KUBE_PROXY_IMAGE": image.KubeProxy,
		"COREDNS_IMAGE":    image.CoreDNS,
		"POD_NETWORK":      cluster.Pods.String(),
		"DNS_ADDRESS":      cluster.DNSService().String(),
		"API_HOST":         cluster.InternalAPIHost(),
		"API_PORT":         strconv.Itoa(plan.APIPort),
	}
	return os.Expand(text, func(name string) string { return values[name] })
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

// splitOpenShift sets the objects of OpenShift's API groups, and their CRDs, apart from the rest.
func splitOpenShift(objects document.Set) (openShift, rest document.Set) {
	for _, object := range objects {
		if isOpenShift(object.Group) || object.Kind == "CustomResourceDefinition" && isOpenShift(object.Name) {
			openShift = append(openShift, object)
		} else {
			rest = append(rest, object)
		}
	}
	return openShift, rest
}

// isOpenShift takes an API group, or a CRD's name, which ends in one.
func isOpenShift(name string) bool { return strings.HasSuffix(name, ".openshift.io") }
