package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/validate"
)

// snapshot is the machine configuration in the API at one moment.
type snapshot struct {
	nodeconfig.Inputs
	// published are the MachineConfigs that we made, by name.
	published map[string]*mcfgv1.MachineConfig
	kubelets  mcfgv1.KubeletConfigList
	runtimes  mcfgv1.ContainerRuntimeConfigList
}

// checked is a MachineConfig that has been read. Doing that again on each pass would be most of the work.
type checked struct {
	machineconfig.Config
	findings diag.List
}

func (r *renderer) read(ctx context.Context) (*snapshot, error) {
	s := &snapshot{published: map[string]*mcfgv1.MachineConfig{}}
	s.Controller, s.Faults = &mcfgv1.ControllerConfig{}, map[document.Key]diag.List{}
	var pools mcfgv1.MachineConfigPoolList
	var configs mcfgv1.MachineConfigList
	var errPlan error
	s.Plan, errPlan = r.plan(ctx)
	err := errors.Join(errPlan, r.Get(ctx, client.ObjectKey{Name: nodeconfig.ControllerConfigName}, s.Controller),
		r.List(ctx, &pools), r.List(ctx, &configs, client.UnsafeDisableDeepCopy), r.List(ctx, &s.kubelets), r.List(ctx, &s.runtimes))
	if err != nil {
		return nil, err
	}
	s.Pools = pointersTo(pools.Items)

	known := map[string]checked{}
	for _, object := range pointersTo(configs.Items) {
		if nodeconfig.IsPublished(object) {
			s.published[object.Name] = object
			continue
		}
		config, found := r.known[object.ResourceVersion]
		if !found {
			config.Config, config.findings = machineconfig.FromObject(object)
		}
		known[object.ResourceVersion], s.Configs = config, append(s.Configs, config.Config)
		s.Faults[keyOf(machineconfig.Kind, object)] = config.findings
	}
	r.known = known

	for _, kubelet := range oldestFirst(pointersTo(s.kubelets.Items)) {
		s.addTuning("KubeletConfig", kubelet, kubelet.Spec, kubelet.Spec.MachineConfigPoolSelector)
	}
	for _, runtime := range oldestFirst(pointersTo(s.runtimes.Items)) {
		s.addTuning("ContainerRuntimeConfig", runtime, runtime.Spec, runtime.Spec.MachineConfigPoolSelector)
	}
	return s, nil
}

// addTuning checks an object as "slipway validate" checks a file.
func (s *snapshot) addTuning(kind string, object client.Object, spec any, selector *metav1.LabelSelector) {
	data, _ := json.Marshal(map[string]any{ // it came from JSON
		"apiVersion": mcfgv1.GroupVersion.String(), "kind": kind, "metadata": metav1.ObjectMeta{Name: object.GetName()}, "spec": spec,
	})
	key := keyOf(kind, object)
	documents, findings := document.Parse(key.String(), data)
	if len(documents) == 1 {
		s.Tunings = append(s.Tunings, machineconfig.Tuning{Document: documents[0], Selector: selector})
		findings = validate.Tuning(schema.Target{Release: release.Default}, documents[0])
	}
	for i := range findings { // Such as a key in the wrong letter case, which our kubelet would ignore.
		findings[i].Severity = diag.Error
	}
	s.Faults[key] = findings
}

func keyOf(kind string, object client.Object) document.Key {
	return document.Key{Group: mcfgv1.GroupName, Kind: kind, Name: object.GetName()}
}

func oldestFirst[T client.Object](objects []T) []T {
	slices.SortFunc(objects, func(a, b T) int { return byAge(a, b) })
	return objects
}

func byAge(a, b client.Object) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
}

// summary words the first few errors for a condition. Lines and columns mean nothing in the API.
func summary(findings diag.List) string {
	var lines []string
	for _, finding := range findings.Only(diag.Error) {
		finding.Line = 0
		lines = append(lines, finding.String())
	}
	return firstFew(lines)
}
