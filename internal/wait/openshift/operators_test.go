package openshift

import (
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOperatorsSettleWhenTheClustersClockIsAhead(t *testing.T) {
	now, clock := time.Now(), restClock{}
	stoppedAt := func(at time.Time) (operator configv1.ClusterOperator) {
		operator.Status.Conditions = []statusCondition{
			{Type: configv1.OperatorProgressing, Status: configv1.ConditionFalse, LastTransitionTime: metav1.NewTime(at)},
		}
		return operator
	}
	first, again := stoppedAt(now.Add(time.Hour)), stoppedAt(now.Add(2*time.Hour))
	for _, step := range []struct {
		operator    configv1.ClusterOperator
		after, want time.Duration
	}{{first, 0, 0}, {first, time.Minute, time.Minute}, {again, 2 * time.Minute, 0}, {configv1.ClusterOperator{}, time.Hour, 0}} {
		if got := clock.rested(step.operator, now.Add(step.after)); got != step.want {
			t.Errorf("after %s: rested for %s, want %s", step.after, got, step.want)
		}
	}
}
