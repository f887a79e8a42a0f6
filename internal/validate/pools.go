package validate

import (
	"fmt"
	"regexp"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/schema"
)

func configuresMachines(object *document.Object) bool { return object.Group == mcfgv1.GroupName }

// checkPools checks the objects that configure machines, each by itself and then together.
func (c *Checker) checkPools(documents document.Set, opts Options) diag.List {
	cluster, findings := machineconfig.ReadCluster(documents)
	if opts.Config != nil && opts.Config.Arbiter == nil {
		cluster.Pools = slices.DeleteFunc(cluster.Pools, func(pool *mcfgv1.MachineConfigPool) bool { return pool.Name == machineconfig.Arbiter })
	}
	for _, object := range documents.OfKind(mcfgv1.GroupName, "MachineConfigPool") {
		findings = append(findings, checkPool(object)...)
	}
	for _, config := range cluster.Configs {
		findings = append(findings, checkForCluster(config, opts)...)
	}
	selected := map[*document.Object]bool{}
	for _, pool := range cluster.Pools {
		rendering, found := cluster.Render(pool)
		findings = append(findings, found...)
		for _, source := range rendering.Sources {
			selected[source.Document] = true
		}
		if opts.Config != nil && opts.Config.FIPS && !rendering.Object.Spec.FIPS {
			findings = append(findings, diag.Finding{
				Position: opts.Config.Locate("fips"), Severity: diag.Error, Field: "fips",
				Problem: "is true, but no MachineConfig of the pool " + pool.Name + " sets spec.fips", Fix: "restore the one that Slipway wrote",
			})
		}
	}
	names := cluster.PoolNames()
	for _, config := range cluster.Configs {
		if !selected[config.Document] {
			findings = append(findings, unselected(config, names))
		}
	}
	return append(findings, c.checkTuning(cluster, opts.Config != nil)...)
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
