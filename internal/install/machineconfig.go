package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/internal/machineconfig"
	"slipway/internal/schema"
	"slipway/internal/table"
)

// PoolContents is what the MachineConfigs of a directory give a pool.
type PoolContents struct {
	Pool string `json:"pool"`
	// MachineConfigs are in the order of merging.
	MachineConfigs []string             `json:"machineConfigs"`
	Items          []machineconfig.Item `json:"items"`
	// Tunings are the KubeletConfigs and ContainerRuntimeConfigs that select the pool.
	Tunings []string `json:"tunings"`
}

// RenderPool merges the effective MachineConfigs for one pool.
func RenderPool(ctx context.Context, opts Options, name string) (*PoolContents, error) {
	cluster, err := readMachineConfigs(ctx, opts, opts.Dir)
	if err != nil {
		return nil, err
	}
	pool := cluster.Pool(name)
	if pool == nil {
		return nil, fmt.Errorf("there is no pool %q; %s", name, schema.Choose(name, cluster.PoolNames()))
	}
	rendering, _ := cluster.Render(pool) // Validation has reported its findings.
	contents := &PoolContents{Pool: name, MachineConfigs: []string{}, Items: append([]machineconfig.Item{}, rendering.Inventory()...), Tunings: []string{}}
	for _, source := range rendering.Sources {
		contents.MachineConfigs = append(contents.MachineConfigs, source.Name())
	}
	for _, tuning := range cluster.Tunings {
		if tuning.Selects(pool) {
			contents.Tunings = append(contents.Tunings, tuning.Document.String())
		}
	}
	return contents, nil
}

func (c *PoolContents) String() string {
	text := "No MachineConfig here is for the pool " + c.Pool + "."
	if len(c.MachineConfigs) > 0 {
		rows := []string{"TYPE\tNAME\tDETAIL\tFROM"}
		for _, item := range c.Items {
			rows = append(rows, strings.Join([]string{item.Type, item.Name, item.Detail, strings.Join(item.From, ", ")}, "\t"))
		}
		text = fmt.Sprintf("The pool %s merges, in this order: %s.\n\n%s", c.Pool, strings.Join(c.MachineConfigs, ", "), table.Align(rows))
	}
	if len(c.Tunings) > 0 {
		text += "\n\nThe cluster makes further files from " + strings.Join(c.Tunings, " and ") + "."
	}
	return text
}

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

// readMachineConfigs reads an install directory's effective manifests, or any
// other file or directory as it is. All of it must be valid.
func readMachineConfigs(ctx context.Context, opts Options, path string) (machineconfig.Cluster, error) {
	examine, where := examinePaths, ValidateOptions{Options: opts, Paths: []string{path}}
	if len(installFiles(path)) > 0 {
		examine, where.Dir = examineDir, path
	}
	found, err := examine(ctx, where)
	if err != nil {
		return machineconfig.Cluster{}, err
	}
	if err := found.Findings.Err(); err != nil {
		return machineconfig.Cluster{}, fmt.Errorf("%q is not valid:\n%w", path, err)
	}
	logWarnings(found.Findings)
	// Errors here are those that --allow-invalid passed. What cannot be read cannot be rendered.
	cluster, findings := found.Machines()
	return cluster, findings.Err()
}
