package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"slipway/internal/platform"
	"slipway/internal/platform/local/plan"
)

const startOver = `run "slipway destroy cluster" to start over`

// Admit refuses changes that existing nodes cannot follow. It never replaces nodes instead: they may hold data.
func (Platform) Admit(ctx context.Context, order platform.Order) error {
	dir, errDir := dirOf(order.Cluster)
	wanted, errRecord := recordOf(order)
	if err := errors.Join(errDir, errRecord); err != nil {
		return err
	}
	existing, err := dir.Load()
	switch {
	case errors.Is(err, fs.ErrNotExist) && order.Bootstrapped:
		return fmt.Errorf("the cluster is no longer in %s; %s", dir, startOver)
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !existing.Plan.CanBecome(wanted.Plan):
		return fmt.Errorf("an existing local cluster can gain workers, but its other nodes, networks and isolation cannot change; go back to %s, or %s", existing.Plan, startOver)
	case existing.Assets != wanted.Assets && !order.Bootstrapped && !bootstrapDone(dir):
		return errors.New("the assets have changed since the nodes booted, and bootstrap has not finished with the old ones; undo the change, or " + startOver)
	}
	boots, _ := dir.Boots(ctx) // a hub that is not running has none
	return checkInotify(slices.DeleteFunc(nodesOf(order, wanted.Plan), func(node plan.Node) bool { return boots[node.Name].Running() }))
}
