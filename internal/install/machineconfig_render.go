package install

import (
	"context"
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
	text := fmt.Sprintf("No MachineConfig here is for the pool %s. To add one, run \"slipway create manifests\" and put it in openshift/, with the label %s: %[1]s.",
		c.Pool, machineconfig.RoleLabel)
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
