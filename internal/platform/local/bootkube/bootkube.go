// Package bootkube is the program of a local cluster's bootstrap node. It
// serves the other nodes their configs, fills the new cluster with the
// manifests, lets the nodes in, and reports when it is no longer needed.
//
// The masters form etcd and the control plane by themselves, so unlike
// OpenShift's, this bootstrap node runs no temporary one.
package bootkube

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"time"

	"github.com/coreos/ignition/v2/config/v3_5"

	"slipway/internal/graph"
	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/manifests"
	"slipway/internal/operator/configserver"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
	"slipway/internal/wait"
)

// Run bootstraps the cluster. After a failure or a reboot it can be run again.
func Run(ctx context.Context) error {
	in, err := readInputs()
	if err != nil {
		return err
	}
	configs, err := nodeconfig.Base(in.Plan, in.documents)
	if err != nil {
		return err
	}
	added, findings := machineconfig.Parse(in.documents)
	rendered, more := nodeconfig.Render(slices.Concat(configs, added))
	if err := append(findings, more...).Err(); err != nil {
		return err
	}
	for _, pool := range plan.Pools {
		configs = append(configs, rendered[pool])
	}

	// The config server runs on, until the node is destroyed.
	return graph.Run(ctx,
		graph.Do("the config server", func(ctx context.Context) error { return serveConfigs(ctx, in.Seed, rendered) }),
		graph.Do("the cluster", func(ctx context.Context) error { return fill(ctx, in, configs) }))
}

func serveConfigs(ctx context.Context, secrets seed.Seed, rendered map[plan.Role]machineconfig.Config) error {
	pools := configserver.Pools{}
	for name, pool := range secrets.Pools {
		pools[string(name)] = configserver.Pool{Token: pool.Token, Config: v3_5.Merge(rendered[name].Ignition, pool.Credentials)}
	}
	certificate, err := tls.X509KeyPair(secrets.ConfigServer.Cert, secrets.ConfigServer.Key)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf(":%d", plan.ConfigServerPort))
	if err != nil {
		return err
	}
	return pools.Serve(ctx, listener, certificate)
}

// fill creates the objects and admits the nodes, and reports the outcome.
func fill(ctx context.Context, in inputs, configs []machineconfig.Config) error {
	api, errAPI := kube.Open(seed.Kubeconfig)
	pending, errObjects := objects(in, configs)
	schedulable, errScheduler := manifests.MastersSchedulable(in.documents)
	if err := errors.Join(errAPI, errObjects, errScheduler); err != nil {
		return err
	}
	if err := wait.For(ctx, until("the API", wait.APIAnswers(api))); err != nil {
		return err
	}

	report := &reporter{api: api, missing: map[string]string{}}
	step := func(goal string, round func(context.Context) error) graph.Task {
		return graph.Do(goal, func(ctx context.Context) error { return wait.For(ctx, report.watching(until(goal, round))) })
	}
	failure := graph.Run(ctx,
		step("the manifests to be created", (&applier{api, pending}).round),
		step("the nodes to join", newDoorkeeper(api, in.Plan, schedulable).round))
	if failure != nil { // Trying again would not help, so only a failure to say so is an error.
		slog.Error(failure.Error())
		return report.write(ctx, wait.Failed, failure.Error())
	}
	if err := report.write(ctx, wait.Complete, ""); err != nil {
		return err
	}
	return os.WriteFile(seed.Done, nil, 0o644)
}

// until waits far longer than the host does by default: it is the host that decides when to give up.
func until(goal string, check func(context.Context) error) wait.Condition {
	return wait.Condition{Goal: goal, Limit: 24 * time.Hour, Interval: 100 * time.Millisecond, Check: check}
}
