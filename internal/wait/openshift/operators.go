package openshift

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

const (
	operatorsPath = "/apis/config.openshift.io/v1/clusteroperators"
	// settleTime is how long an operator must have stopped progressing.
	settleTime = 30 * time.Second
)

// Settled holds once no operator has been progressing for a while.
func (c Cluster) Settled() wait.Condition {
	clock := restClock{}
	return c.condition("the cluster operators to settle", 30*time.Minute, func(ctx context.Context) error {
		operators, err := kube.Get[configv1.ClusterOperatorList](ctx, c.API, operatorsPath)
		if err != nil {
			return err
		}
		var unsettled []string
		for _, operator := range operators.Items {
			if clock.rested(operator, time.Now()) <= settleTime {
				unsettled = append(unsettled, operator.Name)
			}
		}
		if len(unsettled) > 0 {
			return errors.New("these are progressing, or only just stopped: " + strings.Join(unsettled, ", "))
		}
		return nil
	})
}

// restClock remembers when each rest was first seen, since the cluster's clock may be ahead of ours.
type restClock map[rest]time.Time

type rest struct {
	operator string
	since    int64
}

// rested returns for how long an operator has not been progressing.
func (r restClock) rested(operator configv1.ClusterOperator, now time.Time) time.Duration {
	progressing := find(operator.Status.Conditions, configv1.OperatorProgressing)
	if progressing.Status != configv1.ConditionFalse {
		return 0
	}
	this := rest{operator.Name, progressing.LastTransitionTime.Unix()}
	if _, seen := r[this]; !seen {
		r[this] = now
	}
	return max(now.Sub(progressing.LastTransitionTime.Time), now.Sub(r[this]))
}

// operators is empty when they cannot be read: they are only ever shown.
func (c Cluster) operators(ctx context.Context) []configv1.ClusterOperator {
	list, _ := kube.Get[configv1.ClusterOperatorList](ctx, c.API, operatorsPath)
	return list.Items
}

func (c Cluster) operatorSummary(ctx context.Context) []string {
	operators := c.operators(ctx)
	if len(operators) == 0 {
		return nil
	}
	var unready []string
	for _, operator := range operators {
		if len(problemsOf(operator)) > 0 {
			unready = append(unready, operator.Name)
		}
	}
	return []string{fmt.Sprintf("Operators: %d of %d are ready", len(operators)-len(unready), len(operators)) + except(unready)}
}

func (c Cluster) operatorProblems(ctx context.Context) []string {
	var problems []string
	for _, operator := range c.operators(ctx) {
		problems = append(problems, problemsOf(operator)...)
	}
	return problems
}

func problemsOf(operator configv1.ClusterOperator) []string {
	var problems []string
	report := func(state string, condition statusCondition) {
		problems = append(problems, strings.TrimSuffix(fmt.Sprintf("The operator %s is %s: %s", operator.Name, state, oneLine(condition.Message)), ": "))
	}
	all := operator.Status.Conditions
	if available := find(all, configv1.OperatorAvailable); available.Status != configv1.ConditionTrue {
		report("not available", available)
	}
	if degraded := find(all, configv1.OperatorDegraded); degraded.Status == configv1.ConditionTrue {
		report("degraded", degraded)
	}
	if progressing := find(all, configv1.OperatorProgressing); progressing.Status == configv1.ConditionTrue {
		report("progressing", progressing)
	}
	return problems
}

func except(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; not " + strings.Join(names, ", ")
}
