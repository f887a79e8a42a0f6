package machineconfig

import (
	"maps"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// Cluster is all that some documents say about how machines are configured.
type Cluster struct {
	// Pools are the built-in ones and those of the documents, by name.
	Pools   []*mcfgv1.MachineConfigPool
	Configs []Config
	Tunings []Tuning
	// Policy is the user's additions to the rules on what a change costs.
	Policy operatorv1.NodeDisruptionPolicyConfig
}

// Tuning is a KubeletConfig or a ContainerRuntimeConfig, from which a cluster makes MachineConfigs.
type Tuning struct {
	Document *document.Object
	Selector *metav1.LabelSelector
	// settings is the rest of the spec.
	settings map[string]any
}

// Selects reports whether a pool's nodes get the settings.
func (t Tuning) Selects(pool *mcfgv1.MachineConfigPool) bool {
	return matcher(t.Selector).Matches(labels.Set(pool.Labels))
}

// ReadCluster picks out the objects that configure machines. It checks the
// MachineConfigs as Parse does, and of the others only the types of what it reads.
func ReadCluster(documents document.Set) (Cluster, diag.List) {
	var c Cluster
	var findings diag.List
	c.Configs, findings = Parse(documents)
	pools := map[string]*mcfgv1.MachineConfigPool{Master: Pool(Master), Worker: Pool(Worker), Arbiter: Pool(Arbiter)}
	for _, object := range documents {
		switch object.Group + "/" + object.Kind {
		case mcfgv1.GroupName + "/MachineConfigPool":
			pool := new(mcfgv1.MachineConfigPool)
			findings = append(findings, object.Decode(pool)...)
			pools[object.Name] = withBuiltIn(pool)
		case mcfgv1.GroupName + "/KubeletConfig", mcfgv1.GroupName + "/ContainerRuntimeConfig":
			tuning, found := readTuning(object)
			c.Tunings, findings = append(c.Tunings, tuning), append(findings, found...)
		case operatorv1.GroupName + "/MachineConfiguration":
			var operator operatorv1.MachineConfiguration
			findings = append(findings, object.Decode(&operator)...)
			c.Policy = operator.Spec.NodeDisruptionPolicy
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		c.Pools = append(c.Pools, pools[name])
	}
	return c, findings
}

// withBuiltIn restores the labels and the selector that the operator keeps on its own pools.
func withBuiltIn(pool *mcfgv1.MachineConfigPool) *mcfgv1.MachineConfigPool {
	if IsBuiltIn(pool.Name) {
		builtIn := Pool(pool.Name)
		pool.Labels, pool.Spec.MachineConfigSelector = labels.Merge(pool.Labels, builtIn.Labels), builtIn.Spec.MachineConfigSelector
	}
	return pool
}

func readTuning(object *document.Object) (Tuning, diag.List) {
	var selecting struct {
		Spec struct {
			Selector *metav1.LabelSelector `json:"machineConfigPoolSelector"`
		} `json:"spec"`
	}
	findings := object.Decode(&selecting)
	tree, _ := parseTree(object.JSON)
	settings := mapping(tree, "spec")
	delete(settings, "machineConfigPoolSelector")
	return Tuning{object, selecting.Spec.Selector, settings}, findings
}

// Pool returns the pool of a name, or nil.
func (c Cluster) Pool(name string) *mcfgv1.MachineConfigPool {
	if i := slices.IndexFunc(c.Pools, func(pool *mcfgv1.MachineConfigPool) bool { return pool.Name == name }); i >= 0 {
		return c.Pools[i]
	}
	return nil
}

// PoolNames returns the pools' names, sorted.
func (c Cluster) PoolNames() []string {
	names := make([]string, len(c.Pools))
	for i, pool := range c.Pools {
		names[i] = pool.Name
	}
	return names
}

// Render is RenderPool, without the object's JSON and name. A pool may select
// nothing: the base configs that a real cluster adds are not among any documents.
// Faults in what a custom pool inherits unchanged are left to the workers' pool to report.
func (c Cluster) Render(pool *mcfgv1.MachineConfigPool) (Rendering, diag.List) {
	r := mergePool(pool, c.Configs)
	if pool.Name == Worker || countWorkers(r.Sources) < countWorkers(c.Configs) {
		return r, r.check(nil)
	}
	// The workers' configs merge first, so where one has the last word, no other has any.
	return r, r.check(func(list, key string) bool { return r.lastSupplier(list, key).Role() == Worker })
}

func countWorkers(configs []Config) (count int) {
	for i := range configs {
		if configs[i].Role() == Worker {
			count++
		}
	}
	return count
}

// settings returns those of the tunings that select a pool, by kind and name.
func (c Cluster) settings(pool *mcfgv1.MachineConfigPool) map[string]map[string]any {
	all := map[string]map[string]any{}
	for _, tuning := range c.Tunings {
		if tuning.Selects(pool) {
			all[tuning.Document.String()] = tuning.settings
		}
	}
	return all
}
