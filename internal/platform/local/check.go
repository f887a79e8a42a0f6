package local

import (
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/release"
	"slipway/internal/schema"
)

// Check renders the pools as the bootstrap node will, and finds what a local cluster cannot take or honour.
func (Platform) Check(cluster platform.Cluster) diag.List {
	shape, err := planOf(cluster)
	if err != nil {
		return diag.From(err)
	}
	in, findings := nodeconfig.ReadInputs(shape, cluster.Documents)
	if findings.Err() == nil {
		findings = append(findings, nodeconfig.Render(in).Findings()...)
	}
	return append(findings, checkKinds(cluster.Documents)...)
}

// checkKinds refuses the OpenShift objects that the cluster could not hold.
func checkKinds(documents document.Set) diag.List {
	type kind struct{ group, name string }
	defined := map[kind]bool{}
	for _, object := range documents.OfKind("apiextensions.k8s.io", "CustomResourceDefinition") {
		var crd struct {
			Spec struct {
				Group string `json:"group"`
				Names struct {
					Kind string `json:"kind"`
				} `json:"names"`
			} `json:"spec"`
		}
		if object.Decode(&crd) == nil {
			defined[kind{crd.Spec.Group, crd.Spec.Names.Kind}] = true
		}
	}
	var findings diag.List
	for _, object := range documents {
		if strings.HasSuffix(object.Group, ".openshift.io") && !defined[kind{object.Group, object.Kind}] && !hasCRD(object) {
			findings = append(findings, object.Error("kind", "a local cluster runs Kubernetes, which has no "+object.Kind+" of "+object.Group,
				"remove the object, or add its CustomResourceDefinition"))
		}
	}
	return findings
}

func hasCRD(object *document.Object) bool {
	return slices.ContainsFunc(schema.Versions(object.Group, object.Kind), func(r schema.Resource) bool { return r.ServedBy(schema.Target{Release: release.Default}) })
}
