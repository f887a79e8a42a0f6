package validate

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/machineconfig"
	"slipway/internal/parallel"
	"slipway/internal/schema"
)

func configuresMachines(object *document.Object) bool { return object.Group == mcfgv1.GroupName }

// checkPools checks the objects that configure machines, each by itself and then together.
func (c *Checker) checkPools(cluster machineconfig.Cluster, documents document.Set, opts Options) diag.List {
	if opts.Config != nil && opts.Config.Arbiter == nil {
		cluster.Pools = slices.DeleteFunc(slices.Clone(cluster.Pools), func(pool *mcfgv1.MachineConfigPool) bool { return pool.Name == machineconfig.Arbiter })
	}
	var findings diag.List
	for _, object := range documents.OfKind(mcfgv1.GroupName, "MachineConfigPool") {
		findings = append(findings, checkPool(object)...)
	}
	for _, config := range cluster.Configs {
		findings = append(findings, checkForCluster(config, opts)...)
	}
	return slices.Concat(findings, checkMerged(cluster, opts.Config), c.checkTuning(cluster, opts.Config != nil))
}

// checkMerged checks what each pool's nodes would get, and that every MachineConfig reaches some. config may be nil.
func checkMerged(cluster machineconfig.Cluster, config *installconfig.Config) diag.List {
	var selected sync.Map // of *document.Object
	findings := slices.Concat(parallel.Map(cluster.Pools, func(pool *mcfgv1.MachineConfigPool) diag.List {
		rendering, findings := cluster.Render(pool)
		for _, source := range rendering.Sources {
			selected.LoadOrStore(source.Document, true)
		}
		if config != nil && config.FIPS && !rendering.Object.Spec.FIPS {
			findings = append(findings, diag.ErrorAt(config.Locate("fips"), "fips",
				"is true, but no MachineConfig of the pool "+pool.Name+" sets spec.fips", "restore the one that Slipway wrote"))
		}
		return findings
	})...)
	names := cluster.PoolNames()
	for _, source := range cluster.Configs {
		if _, found := selected.Load(source.Document); !found {
			findings = append(findings, unselected(source, names))
		}
	}
	return findings
}

var percentage = regexp.MustCompile(schema.Percentage)

func checkPool(object *document.Object) diag.List {
	var pool mcfgv1.MachineConfigPool
	if len(object.Decode(&pool)) > 0 {
		return nil // The schema has reported it.
	}
	spec := pool.Spec
	findings := slices.Concat(checkSelector(object, "spec.machineConfigSelector", spec.MachineConfigSelector),
		checkSelector(object, "spec.nodeSelector", spec.NodeSelector))
	if !machineconfig.IsBuiltIn(object.Name) && !inherits(spec.MachineConfigSelector) {
		findings = append(findings, object.Error("spec.machineConfigSelector", "does not select the workers' MachineConfigs, as a custom pool must",
			fmt.Sprintf("match the expression {key: %s, operator: In, values: [worker, %s]}", machineconfig.RoleLabel, object.Name)))
	}
	switch limit := spec.MaxUnavailable; {
	case limit == nil:
	case limit.Type == intstr.String && !percentage.MatchString(limit.StrVal), limit.IntVal < 0:
		findings = append(findings, object.Error("spec.maxUnavailable", "is neither a count of nodes nor a percentage", "write one such as 2, without quotes, or 25%"))
	case limit.String() == "0", limit.String() == "0%":
		findings = append(findings, object.Warning("spec.maxUnavailable", "is zero, which counts as 1", "to stop updates, set paused: true"))
	}
	return findings
}

// inherits is the test that the operator's admission policy applies to a pool's selector.
func inherits(selector *metav1.LabelSelector) bool {
	if selector == nil {
		return false
	}
	return machineconfig.IsBuiltIn(selector.MatchLabels[machineconfig.RoleLabel]) ||
		slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
			listed := slices.Contains(e.Values, machineconfig.Worker)
			return e.Key == machineconfig.RoleLabel &&
				(e.Operator == metav1.LabelSelectorOpIn && listed || e.Operator == metav1.LabelSelectorOpNotIn && !listed)
		})
}

// checkSelector finds what a schema cannot, such as an unknown operator.
func checkSelector(object *document.Object, path string, selector *metav1.LabelSelector) diag.List {
	return fromAPIErrors(object, metav1validation.ValidateLabelSelector(selector, metav1validation.LabelSelectorValidationOptions{}, field.NewPath(path)))
}
