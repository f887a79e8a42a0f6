package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/local/hub"
)

// Machines lists the nodes that have a disk.
func (Platform) Machines(ctx context.Context, cluster platform.Cluster) ([]platform.Machine, error) {
	dir, err := dirOf(cluster)
	if err != nil {
		return nil, err
	}
	_, machines, err := inspect(ctx, dir)
	return machines, err
}

// changes says that an action is taken on each of some nodes.
func changes(action platform.Action, nodes []string) platform.Changes {
	all := platform.Changes{}
	for _, name := range nodes {
		all = append(all, platform.Change{Action: action, Kind: "node", Name: name})
	}
	return all
}

func namesOf(machines []platform.Machine) []string {
	var names []string
	for _, machine := range machines {
		names = append(names, machine.Name)
	}
	return names
}

// inspect gives the zero Record and no error for a cluster that does not exist.
func inspect(ctx context.Context, dir hub.Dir) (hub.Record, []platform.Machine, error) {
	record, err := dir.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return record, nil, nil
	} else if err != nil {
		return record, nil, err
	}
	boots, err := dir.Boots(ctx)
	if err != nil && !errors.Is(err, hub.ErrStopped) {
		return record, nil, err
	}
	var machines []platform.Machine
	for _, node := range record.Plan.Nodes() {
		if _, err := os.Stat(dir.Path(string(hub.DiskOf(node.Name)))); err != nil {
			continue
		}
		machine := platform.Machine{Name: node.Name, Role: string(node.Role), Address: node.Address, State: platform.Stopped}
		if boot := boots[node.Name]; boot.Failure != "" {
			machine.State, machine.Reason = platform.Failed, boot.Failure
		} else if boot.Running() {
			machine.State = platform.Running
		}
		machines = append(machines, machine)
	}
	return record, machines, nil
}

// List finds the clusters in the default home, and what interrupted commands left of others.
func (Platform) List(ctx context.Context, _ string) ([]platform.Listing, error) {
	if err := checkRoot(); err != nil {
		return nil, err
	}
	home := DefaultHome()
	entries, err := os.ReadDir(home.clusters())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var listings []platform.Listing
	var errs []error
	for _, entry := range entries {
		record, machines, err := inspect(ctx, home.Cluster(entry.Name()))
		errs = append(errs, err)
		listing := platform.Listing{
			Name: record.Plan.Name, InfraID: entry.Name(), Platform: string(installconfig.PlatformLocal),
			Machines: len(machines), InstallDir: record.InstallDir,
		}
		for _, machine := range machines {
			if machine.State == platform.Running {
				listing.Running++
			}
		}
		listings = append(listings, listing)
	}
	return listings, errors.Join(errs...)
}

// SSH logs in to a node as core, with the cluster's own key.
func SSH(ctx context.Context, cluster platform.Cluster, node string) (*ssh.Client, error) {
	dir, err := dirOf(cluster)
	if err != nil {
		return nil, err
	}
	_, machines, err := inspect(ctx, dir)
	if err != nil {
		return nil, err
	}
	names := namesOf(machines)
	switch i := slices.Index(names, node); {
	case len(names) == 0:
		return nil, errors.New(`the cluster has no nodes; "slipway create cluster" makes them`)
	case i < 0:
		return nil, fmt.Errorf("the cluster has no node %q; it has %s", node, strings.Join(names, ", "))
	case machines[i].State != platform.Running:
		return nil, fmt.Errorf(`%s is not running; "slipway create cluster" starts it`, node)
	}
	client, err := dir.SSH(ctx, node)
	if err != nil {
		return nil, fmt.Errorf("cannot log in to %s, which may still be booting (see %s): %w", node, dir.Path(hub.DiskOf(node).Console()), err)
	}
	return client, nil
}
