package local

import (
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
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
	base, err := nodeconfig.Base(shape, cluster.Documents)
	if err != nil {
		return diag.From(err)
	}
	added, findings := machineconfig.Parse(cluster.Documents)
	if findings.Err() == nil {
		_, more := nodeconfig.Render(slices.Concat(base, added))
		findings = append(findings, more...)
	}
	for _, config := range added {
		findings = append(findings, checkMachineConfig(config)...)
	}
	return append(findings, checkKinds(cluster.Documents)...)
}

// checkMachineConfig finds what needs a real machine. Disks would be missed, so
// they are errors; the rest only tunes a node, and one config can then serve a real cluster too.
func checkMachineConfig(config machineconfig.Config) diag.List {
	spec, storage := config.Object.Spec, config.Ignition.Storage
	var findings diag.List
	for _, use := range []struct {
		field  string
		used   bool
		report func(field, problem, fix string) diag.Finding
	}{
		{"spec.config.storage.disks", len(storage.Disks) > 0, config.Document.Error},
		{"spec.config.storage.raid", len(storage.Raid) > 0, config.Document.Error},
		{"spec.config.storage.luks", len(storage.Luks) > 0, config.Document.Error},
		{"spec.config.storage.filesystems", len(storage.Filesystems) > 0, config.Document.Error},
		{"spec.fips", spec.FIPS, config.Document.Error},
		{"spec.kernelArguments", len(spec.KernelArguments) > 0, config.Document.Warning},
		{"spec.config.kernelArguments", len(config.Ignition.KernelArguments.ShouldExist)+len(config.Ignition.KernelArguments.ShouldNotExist) > 0, config.Document.Warning},
		{"spec.kernelType", spec.KernelType != "" && spec.KernelType != "default", config.Document.Warning},
		{"spec.extensions", len(spec.Extensions) > 0, config.Document.Warning},
		{"spec.osImageURL", spec.OSImageURL != "", config.Document.Warning},
	} {
		if use.used {
			findings = append(findings, use.report(use.field, "cannot be applied to local nodes, which are containers", "remove it"))
		}
	}
	return findings
}

// checkKinds refuses the OpenShift objects that the cluster could not hold, or would hold to no effect.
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
		switch {
		case object.Group == mcfgv1.GroupName && object.Kind != "MachineConfig":
			findings = append(findings, object.Error("kind", "nothing acts on a "+object.Kind+" in a local cluster",
				"write the files that you want in a MachineConfig for the role master or worker"))
		case strings.HasSuffix(object.Group, ".openshift.io") && !defined[kind{object.Group, object.Kind}] && !hasCRD(object):
			findings = append(findings, object.Error("kind", "a local cluster runs Kubernetes, which has no "+object.Kind+" of "+object.Group,
				"remove the object, or add its CustomResourceDefinition"))
		}
	}
	return findings
}

func hasCRD(object *document.Object) bool {
	return slices.ContainsFunc(schema.Versions(object.Group, object.Kind), func(r schema.Resource) bool { return r.ServedBy(schema.Target{Release: release.Default}) })
}
