package local

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"slipway/internal/kube"
	"slipway/internal/platform"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
	"slipway/internal/wait"
)

// dirOf finds a cluster on the host, for one who may act on it.
func dirOf(cluster platform.Cluster) (hub.Dir, error) {
	known, err := factsOf(cluster)
	return known.Home.Cluster(cluster.InfraID), errors.Join(checkRoot(), err)
}

func recordOf(order platform.Order) (hub.Record, error) {
	shape, err := planOf(order.Cluster)
	digest := sha256.New()
	for _, role := range []plan.Role{plan.Bootstrap, plan.Master, plan.Worker} {
		digest.Write(order.Ignition[string(role)])
	}
	return hub.Record{Plan: shape, InstallDir: order.InstallDir, Assets: fmt.Sprintf("%x", digest.Sum(nil))}, err
}

// nodesOf lists the nodes that are to run.
func nodesOf(order platform.Order, shape plan.Plan) []plan.Node {
	if order.Bootstrapped {
		return shape.Members()
	}
	return shape.Nodes()
}

// bootstrapDone covers a bootstrap that went on to finish after the command that began it was killed.
func bootstrapDone(dir hub.Dir) bool {
	_, err := os.Stat(dir.Path(hub.DiskOf(string(plan.Bootstrap)).Changes(), seed.Done))
	return err == nil
}

// Create makes the nodes that are missing, and starts those that are stopped.
func (p Platform) Create(ctx context.Context, order platform.Order) (platform.Changes, error) {
	shape, errPlan := planOf(order.Cluster)
	existing, errMachines := p.Machines(ctx, order.Cluster)
	if err := errors.Join(errPlan, errMachines); err != nil {
		return nil, err
	}
	var missing []string
	for _, node := range nodesOf(order, shape) {
		if !slices.Contains(namesOf(existing), node.Name) {
			missing = append(missing, node.Name)
		}
	}
	if order.DryRun {
		return changes(platform.Create, missing), nil
	}
	return changes(platform.Create, missing), boot(ctx, order)
}

// boot starts all nodes at once: each waits by itself for what it needs of the others.
func boot(ctx context.Context, order platform.Order) error {
	known, errFacts := factsOf(order.Cluster)
	record, errRecord := recordOf(order)
	program, errProgram := NodeProgram()
	if err := errors.Join(errFacts, errRecord, errProgram); err != nil {
		return err
	}
	dir := known.Home.Cluster(order.InfraID)
	if err := register(ctx, dir, record, known.Home.Image()); err != nil {
		return err
	}
	if err := dir.Start(ctx, program, known.API); err != nil {
		return err
	}
	nodes := nodesOf(order, record.Plan)
	slog.Info(fmt.Sprintf("Starting %d nodes, unless they are running.", len(nodes)))
	var group errgroup.Group
	for _, node := range nodes {
		group.Go(func() error { return dir.StartNode(ctx, node.Name, order.Ignition[string(node.Role)]) })
	}
	if err := group.Wait(); err != nil || !order.Bootstrapped && !bootstrapDone(dir) {
		return err
	}
	return tellOperator(ctx, order, record.Plan)
}

// tellOperator lets the running cluster know which nodes to expect.
func tellOperator(ctx context.Context, order platform.Order, shape plan.Plan) error {
	api, err := kube.Open(order.Kubeconfig)
	if err != nil {
		return err
	}
	w, err := newWatcher(order.Cluster, api)
	if err != nil {
		return err
	}
	published := w.condition("the Kubernetes API at "+api.Server, func(ctx context.Context) error { return seed.PublishPlan(ctx, api, shape) })
	published.Limit = cmp.Or(order.Timeout, published.Limit)
	return wait.For(ctx, published)
}

// register makes the cluster's directory on the host, or notes more workers or a move of the install directory.
func register(ctx context.Context, dir hub.Dir, wanted hub.Record, nodeImage image.Image) error {
	existing, err := dir.Load()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := nodeImage.Ensure(ctx); err != nil {
			return err
		}
		return dir.Create(ctx, wanted, nodeImage)
	case err == nil && (existing.InstallDir != wanted.InstallDir || existing.Plan != wanted.Plan):
		return dir.Save(wanted)
	default:
		return err
	}
}
