package controller

import (
	"context"
	"errors"
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway/internal/document"
	"slipway/internal/platform/local/nodeconfig"
)

// changeStatus writes an object's status, if edit changes it.
func (c cluster) changeStatus(ctx context.Context, object client.Object, edit func()) error {
	before := object.DeepCopyObject()
	edit()
	if equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	return c.Status().Update(ctx, object)
}

func statusOf(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

// setCondition keeps the time of the last transition unless this is one. A condition that does not hold has no message.
func setCondition(pool *mcfgv1.MachineConfigPool, kind mcfgv1.MachineConfigPoolConditionType, holds bool, reason, message string) {
	condition := mcfgv1.MachineConfigPoolCondition{Type: kind, Status: statusOf(holds), LastTransitionTime: metav1.Now()}
	if holds {
		condition.Reason, condition.Message = reason, message
	}
	conditions := pool.Status.Conditions
	i := slices.IndexFunc(conditions, func(c mcfgv1.MachineConfigPoolCondition) bool { return c.Type == kind })
	if i < 0 {
		pool.Status.Conditions = append(pool.Status.Conditions, condition)
		return
	}
	if conditions[i].Status == condition.Status {
		condition.LastTransitionTime = conditions[i].LastTransitionTime
	}
	conditions[i] = condition
}

// setDegraded sums up the two conditions that can make a pool so.
func setDegraded(pool *mcfgv1.MachineConfigPool) {
	var messages []string
	for _, c := range pool.Status.Conditions {
		if c.Status == corev1.ConditionTrue && (c.Type == mcfgv1.MachineConfigPoolRenderDegraded || c.Type == mcfgv1.MachineConfigPoolNodeDegraded) {
			messages = append(messages, c.Message)
		}
	}
	setCondition(pool, mcfgv1.MachineConfigPoolDegraded, len(messages) > 0, "", strings.Join(messages, ". "))
}

// outcome is the one condition of a tuning. As in OpenShift, a failure has the status False.
type outcome struct{ kind, message string }

func outcomeOf(result nodeconfig.Result, key document.Key) outcome {
	switch findings, selected := result.Tunings[key]; {
	case !selected:
		return outcome{"Failure", "Error: spec.machineConfigPoolSelector selects no pool"}
	case findings.Err() != nil:
		return outcome{"Failure", "Error: " + summary(findings)}
	default:
		return outcome{"Success", "Success"}
	}
}

func (o outcome) status() corev1.ConditionStatus { return statusOf(o.kind == "Success") }

// reportOnInputs tells the tunings and the ControllerConfig what came of them.
func (c cluster) reportOnInputs(ctx context.Context, s *snapshot, result nodeconfig.Result) error {
	var errs []error
	for _, object := range pointersTo(s.kubelets.Items) {
		errs = append(errs, c.changeStatus(ctx, object, func() {
			now, status := outcomeOf(result, keyOf("KubeletConfig", object)), &object.Status
			status.ObservedGeneration = object.Generation
			if len(status.Conditions) != 1 || status.Conditions[0].Message != now.message {
				status.Conditions = []mcfgv1.KubeletConfigCondition{
					{Type: mcfgv1.KubeletConfigStatusConditionType(now.kind), Status: now.status(), Message: now.message, LastTransitionTime: metav1.Now()},
				}
			}
		}))
	}
	for _, object := range pointersTo(s.runtimes.Items) {
		errs = append(errs, c.changeStatus(ctx, object, func() {
			now, status := outcomeOf(result, keyOf("ContainerRuntimeConfig", object)), &object.Status
			status.ObservedGeneration = object.Generation
			if len(status.Conditions) != 1 || status.Conditions[0].Message != now.message {
				status.Conditions = []mcfgv1.ContainerRuntimeConfigCondition{
					{Type: mcfgv1.ContainerRuntimeConfigStatusConditionType(now.kind), Status: now.status(), Message: now.message, LastTransitionTime: metav1.Now()},
				}
			}
		}))
	}
	return errors.Join(append(errs, c.changeStatus(ctx, s.Controller, func() {
		status := &s.Controller.Status
		status.ObservedGeneration = s.Controller.Generation
		if len(status.Conditions) == 0 {
			status.Conditions = []mcfgv1.ControllerConfigStatusCondition{
				{Type: mcfgv1.TemplateControllerCompleted, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()},
			}
		}
	}))...)
}
