package manifests

import (
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

const topologyField = "status.infrastructureTopology"

func controlPlaneTopology(config *installconfig.Config) configv1.TopologyMode {
	switch {
	case config.Arbiters() > 0:
		return configv1.HighlyAvailableArbiterMode
	case config.Masters() == 1:
		return configv1.SingleReplicaTopologyMode
	case config.Masters() == 2:
		return configv1.DualReplicaTopologyMode
	default:
		return configv1.HighlyAvailableTopologyMode
	}
}

// startingTopology is the least that infrastructureTopology may be. Several
// masters without workers either run the workloads or are to get workers later.
func startingTopology(config *installconfig.Config) configv1.TopologyMode {
	if config.Workers() == 1 || (config.Workers() == 0 && config.Masters() == 1) {
		return configv1.SingleReplicaTopologyMode
	}
	return configv1.HighlyAvailableTopologyMode
}

// capacity counts the nodes that can run workloads.
type capacity struct {
	workers, masters int
	// workersFrom and mastersFrom say where the counts come from.
	workersFrom, mastersFrom string
}

func readCapacity(config *installconfig.Config, documents document.Set) (capacity, error) {
	nodes := capacity{workers: config.Workers(), workersFrom: installconfig.FileName, mastersFrom: "no Scheduler manifest"}
	if scheduler := findConfig(documents, "Scheduler"); scheduler != nil {
		nodes.mastersFrom = "mastersSchedulable in " + scheduler.Position.File
	}
	schedulable, err := MastersSchedulable(documents)
	if err != nil {
		return nodes, err
	}
	if schedulable {
		nodes.masters = config.Masters()
	}
	replicas, err := machineSetReplicas(documents)
	// Nothing acts on a MachineSet in a local cluster.
	if replicas > nodes.workers && config.Platform.Local == nil {
		nodes.workers, nodes.workersFrom = replicas, "the MachineSets"
	}
	return nodes, err
}

// machineSetReplicas counts the machines that MachineSets ask for, apart from edge nodes, which are tainted.
func machineSetReplicas(documents document.Set) (int, error) {
	total := 0
	for _, object := range documents.OfKind("machine.openshift.io", "MachineSet") {
		var set struct {
			Spec struct {
				Replicas int `json:"replicas"`
				Template struct {
					Spec struct {
						Metadata struct {
							Labels map[string]string `json:"labels"`
						} `json:"metadata"`
					} `json:"spec"`
				} `json:"template"`
			} `json:"spec"`
		}
		set.Spec.Replicas = 1 // The API's default.
		if err := decode(object, &set); err != nil {
			return 0, err
		}
		if _, edge := set.Spec.Template.Spec.Metadata.Labels["node-role.kubernetes.io/edge"]; !edge {
			total += set.Spec.Replicas
		}
	}
	return total, nil
}

func (c capacity) total() int { return c.workers + c.masters }

func (c capacity) topology(config *installconfig.Config) configv1.TopologyMode {
	if c.total() >= 2 {
		return configv1.HighlyAvailableTopologyMode
	}
	return startingTopology(config)
}

func (c capacity) String() string {
	return fmt.Sprintf("workloads can run on %s (%s) and %s (%s)", count(c.workers, "worker"), c.workersFrom, count(c.masters, "master"), c.mastersFrom)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
