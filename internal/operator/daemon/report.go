package daemon

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"slipway/internal/kube"
	"slipway/internal/machineconfig/nodestate"
)

const maxReason = 2000

// status is a node's phase. One that needs attention has a reason, and the name of an event to go with it.
type status struct{ phase, event, reason string }

// rest hands a node back to its workloads, on whichever config it has. Only then is it Done.
func (d *daemon) rest(ctx context.Context, state nodestate.State, fault status) error {
	current := d.journal.Current
	changes := nodestate.State{nodestate.NotApplied: strings.Join(current.HostSettings(), ", ")}
	if state.WantsDrain() {
		changes[nodestate.DesiredDrain] = nodestate.Uncordon + current.Name()
	}
	if state[nodestate.DesiredConfig] == "" {
		changes[nodestate.DesiredConfig] = current.Name()
	}
	now := status{phase: nodestate.Working}
	if !state.WantsDrain() && state.Answered() {
		now.phase, changes[nodestate.CurrentConfig] = nodestate.Done, current.Name()
	}
	return d.report(ctx, state, cmp.Or(fault, now), changes)
}

// report writes the status and other annotations, where they differ from the state.
func (d *daemon) report(ctx context.Context, state nodestate.State, now status, others nodestate.State) error {
	now.reason = strings.ToValidUTF8(now.reason[:min(len(now.reason), maxReason)], "")
	changes := nodestate.State{nodestate.Phase: now.phase, nodestate.Reason: now.reason}
	maps.Copy(changes, others)
	maps.DeleteFunc(changes, func(key, value string) bool { return state[key] == value })
	if len(changes) == 0 {
		return nil
	}
	patch := metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: changes}}
	if err := kube.Patch(ctx, d.client, kube.Nodes+"/"+d.node, patch); err != nil || changes[nodestate.Reason] == "" {
		return err
	}
	slog.Warn(now.reason)
	return kube.Create(ctx, d.client, "/api/v1/namespaces/default/events", corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{GenerateName: d.node + "."},
		InvolvedObject: corev1.ObjectReference{Kind: "Node", Name: d.node, UID: types.UID(d.node)}, // as the kubelet's, for `oc describe`
		Source:         corev1.EventSource{Component: "machineconfigdaemon", Host: d.node},
		Type:           corev1.EventTypeWarning, Reason: now.event, Message: now.reason, LastTimestamp: metav1.Now(),
	})
}
