package infra

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Destroy implements platform.Provisioner.
func (Provisioner) Destroy(ctx context.Context, removal platform.Removal) (platform.Changes, error) {
	t, err := locate(ctx, removal.Cluster)
	if err != nil {
		return nil, err
	}
	d := &demolition{target: t, remover: newRemover(t.azure)}
	return cloud.Sweep{Survey: d.survey, After: removalOrder()}.Run(ctx, removal)
}

// demolition finds what a cluster has left, round after round.
type demolition struct {
	target
	cloud.Warnings
	remover *remover

	// What takes a search of the subscription is learnt in the first round. Once the group is gone, no other takes its place.
	begun     bool
	groupName string
	networks  []*armnetwork.VirtualNetwork
	records   *recordIndex
}

type (
	genericResource = armresources.GenericResourceExpanded
	contents        = []*genericResource
)

func (d *demolition) survey(ctx context.Context) (_ []cloud.Leftover, err error) {
	var h *home
	if !d.begun {
		h, err = d.begin(ctx)
	} else if d.groupName != "" {
		h, err = d.homeIn(ctx, d.groupName)
	}
	if err != nil {
		return nil, err
	}
	left, err := d.apartFromGroup(ctx, h)
	if err != nil || h == nil || h.tenure == unclaimed {
		return left, err
	}
	return append(left, d.group(h)), nil
}

// begin finds the networks that the cluster shares, and its group.
func (d *demolition) begin(ctx context.Context) (_ *home, err error) {
	d.begun = true
	if d.networks, err = d.findNetworks(ctx); err != nil {
		return nil, err
	}
	h, err := d.home(ctx)
	if h == nil {
		return nil, err
	}
	if d.groupName = h.name; h.tenure == unclaimed {
		slog.Info("The resource group " + h.name + " is not tagged as the cluster's, so it stays, with all in it that is not.")
	}
	return h, h.checkUnmanaged()
}

// apartFromGroup finds all that must be removed by a call of its own.
func (d *demolition) apartFromGroup(ctx context.Context, h *home) (left []cloud.Leftover, err error) {
	var ours contents
	if h != nil && !beingDeleted(h.group) {
		if ours, left, err = d.inGroup(ctx, h); err != nil {
			return nil, err
		}
	}
	for _, find := range []func(context.Context, *home, contents) ([]cloud.Leftover, error){d.publicRecords, d.assignments, d.sharedNetworks} {
		found, err := find(ctx, h, ours)
		if err != nil {
			return nil, err
		}
		left = append(left, found...)
	}
	return left, nil
}

// inGroup returns what is the cluster's in its group. Of a group that goes whole, only the machines are removed beforehand.
func (d *demolition) inGroup(ctx context.Context, h *home) (ours contents, left []cloud.Leftover, err error) {
	ours, others, err := h.contents(ctx)
	if err != nil {
		return nil, nil, err
	}
	if h.whole() {
		if err := h.checkAlone(others); err != nil {
			return nil, nil, err
		}
	}
	if h.byTag() && len(ours) > 0 && len(others) > 0 {
		d.Warn("The tags of the resource group %s no longer tell what it held before the cluster, so only what bears the cluster's tag is deleted. "+
			"Look there for disks, addresses and storage accounts that the cluster's operators made.", h.name)
	}
	for _, r := range ours {
		if !h.whole() || layout.VirtualMachines.Is(account.Value(r.Type)) {
			left = append(left, d.remover.leftover(account.Value(r.ID)))
		}
		if layout.ManagedImages.Is(account.Value(r.Type)) && strings.EqualFold(account.Value(r.Name), d.names.Image) {
			d.Warn("A cluster of this age may have made Microsoft Entra applications, which are left. Their names begin with %s.", d.names.InfraID)
		}
	}
	return ours, left, nil
}

// checkAlone refuses to go on where deleting the group would take something from another cluster.
func (h *home) checkAlone(others contents) error {
	const fix = "destroy that cluster first, or move the resource away, or remove the tag if it is stale"
	if neighbour := h.tags.Neighbour(h.names.InfraID); neighbour != "" {
		return fmt.Errorf("its resource group %s is also tagged for the cluster %s; %s", h.name, neighbour, fix)
	}
	for _, r := range others {
		if neighbour := layout.Tags(r.Tags).Neighbour(h.names.InfraID); neighbour != "" {
			return fmt.Errorf("its resource group %s holds %s, which is tagged for the cluster %s; %s", h.name, account.Value(r.Name), neighbour, fix)
		}
	}
	if len(others) > 0 {
		return fmt.Errorf("its resource group %s holds %s, which is tagged as shared; move it away, or remove the tag", h.name, account.Value(others[0].Name))
	}
	return nil
}

// group deletes the group or releases it. Its tags lead to all else, so it first looks again for what operators made in their last moments.
func (d *demolition) group(h *home) cloud.Leftover {
	group := leftover(kindGroup, h.name, func(ctx context.Context) error {
		left, err := d.apartFromGroup(ctx, h)
		switch {
		case err != nil:
			return err
		case len(left) > 0:
			return fmt.Errorf("it waits for the %s %s", left[0].Kind, left[0].Name)
		case !h.whole():
			return patchTags(ctx, d.azure, account.Value(h.group.ID), armresources.TagsPatchOperationDelete, d.marks(h.tags, true))
		}
		return complete(ctx, kindGroup, func() (*runtime.Poller[armresources.ResourceGroupsClientDeleteResponse], error) {
			return account.Client(d.azure, armresources.NewResourceGroupsClient).BeginDelete(ctx, h.name, nil)
		})
	})
	group.Shared = !h.whole()
	switch h.tenure {
	case untagged:
		group.Question = fmt.Sprintf("The resource group %s is named after the cluster, but no installer tagged it. Delete it, with all that it holds?", h.name)
	case unrecorded:
		group.Question = fmt.Sprintf("The resource group %s was supplied, and nothing records what it held before the cluster. Delete all that it holds?", h.name)
	default:
	}
	return group
}

// marks picks from a resource's tags those that an installer put there for the cluster.
func (d *demolition) marks(tags layout.Tags, onGroup bool) layout.Tags {
	index := []string{
		cloud.ArchitectureTag, layout.OriginTag, layout.GroupNameTag, layout.DomainTag, layout.PublicZoneTag,
		layout.RegionTag, layout.BaseDomainGroupTag, layout.NetworkGroupTag,
	}
	marks := maps.Clone(tags)
	maps.DeleteFunc(marks, func(key string, _ *string) bool {
		cluster, _ := layout.ClusterOf(key)
		indexes := strings.HasPrefix(key, layout.HeldTag) || slices.ContainsFunc(index, func(ours string) bool { return strings.EqualFold(key, ours) })
		return cluster != d.names.InfraID && (!onGroup || !indexes)
	})
	return marks
}
