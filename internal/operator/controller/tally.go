package controller

import (
	"fmt"
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/machineconfig/nodestate"
)

// notApplied is the condition of a pool whose config has settings that containers cannot have.
const notApplied mcfgv1.MachineConfigPoolConditionType = "NotApplied"

// tally fills in the pool's status. hostSettings are those of the target, and hold is why no master may start, if so.
func (p *pool) tally(hostSettings []string, hold error) {
	status := &p.Status
	status.ObservedGeneration, status.MachineCount = p.Generation, int32(len(p.nodes))
	status.UpdatedMachineCount, status.ReadyMachineCount, status.UnavailableMachineCount, status.DegradedMachineCount = 0, 0, 0, 0
	faults, progress := slices.Clone(p.disputes), []string{"All nodes are updating to " + p.target()}
	for _, node := range p.nodes {
		state := stateOf(node)
		if state.Settled() && state[nodestate.CurrentConfig] == p.target() {
			status.UpdatedMachineCount++
			if ready(node) {
				status.ReadyMachineCount++
			}
		}
		if state.Faulty() {
			status.DegradedMachineCount++
			faults = append(faults, fmt.Sprintf("Node %s is reporting: %q", node.Name, state[nodestate.Reason]))
		}
		if !ready(node) || !state.Settled() && !state.Faulty() {
			status.UnavailableMachineCount++
		}
		if blocker := state[nodestate.DrainBlocker]; blocker != "" {
			progress = append(progress, fmt.Sprintf("The drain of %s waits, because %s", node.Name, blocker))
		} else if !ready(node) && state.Settled() {
			progress = append(progress, node.Name+" is cordoned or not Ready, which counts against maxUnavailable")
		}
	}
	if hold != nil {
		progress = append(progress, "The next master waits, because "+hold.Error())
	}
	if node := p.failure(); node != nil {
		progress = append(progress, "The roll-out has stopped, because that config failed on "+node.Name)
	}
	updated := p.target() != "" && status.ReadyMachineCount == status.MachineCount
	if updated {
		p.Spec.Configuration.DeepCopyInto(&status.Configuration)
	}
	object := p.MachineConfigPool
	setCondition(object, mcfgv1.MachineConfigPoolUpdated, updated, "", "All nodes are updated with "+p.target())
	setCondition(object, mcfgv1.MachineConfigPoolUpdating, !updated && !p.Spec.Paused && p.target() != "", "", firstFew(progress))
	setCondition(object, mcfgv1.MachineConfigPoolNodeDegraded, len(faults) > 0,
		fmt.Sprintf("%d nodes are reporting degraded status on sync", len(faults)), firstFew(faults))
	setCondition(object, notApplied, len(hostSettings) > 0, "NodesAreContainers", "Not applied on this platform: "+strings.Join(hostSettings, ", "))
	setDegraded(object)
}

// firstFew joins sentences for a condition, which must stay small however many nodes there are.
func firstFew(sentences []string) string {
	const shown = 5
	if len(sentences) > shown {
		sentences = append(sentences[:shown:shown], fmt.Sprintf("And %d more", len(sentences)-shown))
	}
	return strings.Join(sentences, ". ")
}
