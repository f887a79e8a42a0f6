// Package openshift holds the signs by which an OpenShift or OKD cluster shows how far its installation has come.
package openshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

const (
	interval = 2 * time.Second

	clusterVersionPath = "/apis/config.openshift.io/v1/clusterversions/version"
	etcdPath           = "/apis/operator.openshift.io/v1/etcds/cluster"
)

// Cluster watches one cluster. It needs nothing but the API, so it serves one that any installer made.
type Cluster struct{ API *kube.Client }

// BootstrapComplete holds once the bootstrap machine can be removed.
func (c Cluster) BootstrapComplete() []wait.Condition {
	return []wait.Condition{
		{Goal: "the Kubernetes API at " + c.API.Server, Limit: 20 * time.Minute, Interval: interval, Check: wait.APIAnswers(c.API)},
		c.condition("bootstrap to complete", 45*time.Minute, wait.BootstrapComplete(c.API)),
		// Until then, losing the machine could cost etcd its quorum.
		c.condition("the bootstrap machine to leave etcd", 30*time.Minute, c.etcdMemberRemoved),
	}
}

// Initialized holds once the cluster-version operator has put the whole release in place.
func (c Cluster) Initialized() wait.Condition {
	return c.condition("the cluster at "+c.API.Server+" to initialize", 40*time.Minute, c.versionReached)
}

// condition adds, to what a check finds missing, how the operators and nodes stand.
func (c Cluster) condition(goal string, limit time.Duration, check func(context.Context) error) wait.Condition {
	return wait.Condition{Goal: goal, Limit: limit, Interval: interval, Explain: c.operatorProblems, Check: func(ctx context.Context) error {
		err := check(ctx)
		if err == nil {
			return nil
		}
		for _, line := range slices.Concat(c.operatorSummary(ctx), c.readNodes(ctx).summary()) {
			err = fmt.Errorf("%w\n  %s", err, line)
		}
		return err
	}}
}

func (c Cluster) etcdMemberRemoved(ctx context.Context) error {
	etcd, err := kube.Get[operatorv1.Etcd](ctx, c.API, etcdPath)
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if !slices.ContainsFunc(etcd.Status.Conditions, func(c operatorv1.OperatorCondition) bool {
		return c.Type == "EtcdBootstrapMemberRemoved" && c.Status == operatorv1.ConditionTrue
	}) {
		return errors.New("the etcd operator has not yet removed the bootstrap member")
	}
	return nil
}

func (c Cluster) versionReached(ctx context.Context) error {
	version, err := kube.Get[configv1.ClusterVersion](ctx, c.API, clusterVersionPath)
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	all := version.Status.Conditions
	available, failing, progressing := find(all, configv1.OperatorAvailable), find(all, "Failing"), find(all, configv1.OperatorProgressing)
	switch {
	case failing.Status == configv1.ConditionTrue:
		return errors.New(oneLine(cmp.Or(failing.Message, "the cluster version is failing")))
	case available.Status != configv1.ConditionTrue || failing.Status != configv1.ConditionFalse || progressing.Status != configv1.ConditionFalse:
		return errors.New(oneLine(cmp.Or(progressing.Message, "the cluster version is not available yet")))
	default:
		return nil
	}
}

type statusCondition = configv1.ClusterOperatorStatusCondition

// find returns the zero value for a condition that was never reported.
func find(conditions []statusCondition, kind configv1.ClusterStatusConditionType) statusCondition {
	for _, condition := range conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return statusCondition{}
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }
