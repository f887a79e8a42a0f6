package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/internal/machineconfig"
	"slipway/internal/table"
)

// PoolUpdates is what a change costs a running cluster.
type PoolUpdates struct {
	// Cost is the greatest of the pools'.
	Cost  machineconfig.Cost         `json:"cost"`
	Pools []machineconfig.PoolUpdate `json:"pools"`
}

// DiffPools compares the machine configuration in two files or directories. The
// result comes with an error when running nodes could not take the change.
func DiffPools(ctx context.Context, opts Options, older, newer string) (*PoolUpdates, error) {
	before, err := readMachineConfigs(ctx, opts, older)
	if err != nil {
		return nil, err
	}
	after, err := readMachineConfigs(ctx, opts, newer)
	if err != nil {
		return nil, err
	}
	updates := &PoolUpdates{Pools: append([]machineconfig.PoolUpdate{}, machineconfig.CompareClusters(before, after)...)}
	for _, pool := range updates.Pools {
		updates.Cost = max(updates.Cost, pool.Cost)
	}
	if updates.Cost == machineconfig.Impossible {
		return updates, errors.New("running nodes cannot take this change; it needs new machines")
	}
	return updates, nil
}

var verdicts = map[machineconfig.Cost]string{
	machineconfig.Nothing:    "takes this change without disruption",
	machineconfig.Reload:     "needs a service reloaded or restarted, and no drain",
	machineconfig.Drain:      "needs each node drained, and no reboot",
	machineconfig.Reboot:     "needs each node drained and rebooted",
	machineconfig.Impossible: "cannot take this change",
}

func (u *PoolUpdates) String() string {
	var sections []string
	for _, pool := range u.Pools {
		var rows []string
		for _, d := range pool.Differences {
			rows = append(rows, strings.TrimSuffix(fmt.Sprintf("  %s\t%s\t%s: %s", d.How, d.What, d.Cost, d.Detail), ": "))
		}
		sections = append(sections, fmt.Sprintf("The pool %s %s.\n%s", pool.Pool, verdicts[pool.Cost], table.Align(rows)))
	}
	return cmp.Or(strings.Join(sections, "\n\n"), "No pool's configuration changes.")
}
