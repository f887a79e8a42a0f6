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

	"slipway/internal/document"
	"slipway/internal/graph"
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
	machines, findings := nodeconfig.ReadInputs(in.Plan, in.documents)
	rendered := nodeconfig.Render(machines)
	if err := append(findings, rendered.Findings()...).Err(); err != nil {
		return err
	}

	// All other nodes wait for the config server, so nothing else comes before it. It runs on until the node is destroyed.
	pending := graph.New("the objects", func(context.Context) (document.Set, error) { return objects(in, machines, rendered) })
	return graph.Run(ctx,
		graph.Do("the config server", func(ctx context.Context) error { return serveConfigs(ctx, in.Seed, rendered) }),
		graph.Do("the cluster", func(ctx context.Context) error { return fill(ctx, in, pending.Result()) }).After(pending))
}

func serveConfigs(ctx context.Context, secrets seed.Seed, rendered nodeconfig.Result) error {
	pools := configserver.Pools{}
	for name, pool := range secrets.Pools {
		pools[string(name)] = configserver.Pool{Token: pool.Token, Credentials: pool.Credentials, Config: rendered.Pools[string(name)].Config}
	}
	certificate, err := tls.X509KeyPair(secrets.ConfigServer.Cert, secrets.ConfigServer.Key)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf(":%d", plan.ConfigServerPort))
	if err != nil {
		return err
	}
	return configserver.Serve(ctx, listener, certificate, func(context.Context) (configserver.Pools, error) { return pools, nil })
}

// fill creates the objects and admits the nodes, and reports the outcome.
func fill(ctx context.Context, in inputs, pending document.Set) error {
	api, errAPI := firstAPI(ctx, in.Plan.MasterNodes())
	schedulable, errScheduler := manifests.MastersSchedulable(in.documents)
	if err := errors.Join(errAPI, errScheduler); err != nil {
		return err
	}

	report := &reporter{api: api, missing: map[string]string{}}
	step := func(goal string, round func(context.Context) error) *graph.Step[struct{}] {
		return graph.Do(goal, func(ctx context.Context) error { return wait.For(ctx, report.watching(wait.Patiently(goal, round))) })
	}
	// An API server answers a second or two before it is ready, and mostly idles meanwhile.
	// OpenShift's kinds are costly to take in, and need none of what it has yet to set up.
	early, late := splitOpenShift(pending)
	ready := step("the API to be ready", func(ctx context.Context) error { return api.Check(ctx, "/readyz") })
	failure := graph.Run(ctx,
		step("the pools to be published", func(ctx context.Context) error { return seed.PublishPools(ctx, api, in.Pools) }).After(
			step("OpenShift's objects to be created", (&applier{api, early}).round),
			step("the other objects to be created", (&applier{api, late}).round).After(ready)),
		step("the nodes to join", newDoorkeeper(api, in.Plan, schedulable).round).After(ready))
	if failure != nil { // Trying again would not help, so only a failure to say so is an error.
		slog.Error(failure.Error())
		return report.write(ctx, wait.Failed, failure.Error())
	}
	if err := seed.PublishPlan(ctx, api, in.Plan); err != nil { // The operator takes over when it finds the plan.
		return err
	}
	if err := report.write(ctx, wait.Complete, ""); err != nil {
		return err
	}
	return os.WriteFile(seed.Done, nil, 0o644)
}
