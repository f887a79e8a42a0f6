package infra

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// target is a cluster that may exist. Its install directory may be lost, or openshift-install's.
type target struct {
	azure    *account.Account
	names    layout.Names
	metadata layout.Metadata
}

func locate(ctx context.Context, cluster platform.Cluster) (t target, err error) {
	t.names = layout.For(cluster.InfraID)
	if cluster.InfraID == "" || json.Unmarshal(cluster.Metadata, &t.metadata) != nil {
		return t, errors.New("metadata.json does not describe a cluster on Azure; name the cluster with --platform, --region and --infra-id")
	}
	t.azure, err = open(ctx, cmp.Or(t.metadata.CloudName, account.CloudOf(t.metadata.Region)), t.metadata.SubscriptionID)
	return t, err
}

// FindGroup returns a cluster's resource group, which is nil if it has none, and the account that it is in.
func FindGroup(ctx context.Context, cluster platform.Cluster) (*account.Account, *armresources.ResourceGroup, error) {
	t, err := locate(ctx, cluster)
	if err != nil {
		return nil, nil, err
	}
	h, err := t.home(ctx)
	return t.azure, account.Value(h).group, err
}

// tenure is what a group's tags prove about the cluster's right to it.
type tenure int

const (
	// created: an installer made the group for the cluster, so it goes with all that it holds.
	created tenure = iota
	// untagged: the metadata says that it is such a group, but it has no tag, as when the user made the machines.
	untagged
	// supplied: it is the user's, and its tags record what it held before.
	supplied
	// unrecorded: it is the user's, and nothing says what it held. openshift-install demands an empty one.
	unrecorded
	// unclaimed: no installer has claimed it for the cluster, so only what bears the cluster's tag is the cluster's.
	unclaimed
)

// home is the resource group of a cluster.
type home struct {
	target
	group *armresources.ResourceGroup
	name  string
	tags  layout.Tags
	tenure
}

// home finds the group that bears the cluster's tag, or else the one that its metadata or name suggests. It returns nil for none.
func (t target) home(ctx context.Context) (*home, error) {
	tagged := func(group *armresources.ResourceGroup) bool {
		return group != nil && layout.Tags(group.Tags).OwnedBy(t.names.InfraID)
	}
	group, err := getGroup(ctx, t.azure, cmp.Or(t.metadata.ResourceGroupName, t.names.Group))
	if err == nil && !tagged(group) {
		var all []*armresources.ResourceGroup
		all, err = listGroups(ctx, t.azure)
		// A list may lag behind, so what it shows is read again.
		if i := slices.IndexFunc(all, tagged); i >= 0 {
			var listed *armresources.ResourceGroup
			if listed, err = getGroup(ctx, t.azure, account.Value(all[i].Name)); tagged(listed) {
				group = listed
			}
		}
	}
	if err != nil || group == nil {
		return nil, err
	}
	return t.at(group), nil
}

func (t target) at(group *armresources.ResourceGroup) *home {
	h := &home{target: t, group: group, name: account.Value(group.Name), tags: group.Tags}
	named := strings.EqualFold(h.name, t.metadata.ResourceGroupName)
	usual := strings.EqualFold(h.name, t.names.Group) && !named
	// Whole metadata would name a supplied group. Without it, such a group may have the usual name, and only its tags tell it apart.
	vouched := usual && t.metadata.CloudName != ""
	upstreamMade := vouched || usual && h.tags.Get(layout.RegionTag) == ""
	switch origin, owned := h.tags.Get(layout.OriginTag), h.tags.OwnedBy(t.names.InfraID); {
	case !owned && vouched && len(h.tags.Clusters()) == 0:
		h.tenure = untagged
	case !owned:
		h.tenure = unclaimed
	case origin == layout.Supplied:
		h.tenure = supplied
	case origin == layout.Created && !named, origin == "" && upstreamMade:
		h.tenure = created
	default:
		h.tenure = unrecorded
	}
	return h
}

// whole reports whether the group itself goes with the cluster.
func (h *home) whole() bool { return h.tenure == created || h.tenure == untagged }

// owns reports whether a top-level resource in the group is the cluster's.
func (h *home) owns(id *string, tags layout.Tags) bool {
	switch {
	case tags.Neighbour(h.names.InfraID) != "" || tags.Clusters()[h.names.InfraID] == layout.Shared:
		return false
	case h.tenure == unclaimed:
		return tags.OwnedBy(h.names.InfraID)
	default:
		return !h.tags.Held(account.Value(id))
	}
}

// contents divides what the group holds. A part of a resource, or one that another manages, stays if that other does.
func (h *home) contents(ctx context.Context) (ours, others []*armresources.GenericResourceExpanded, err error) {
	all, err := listContents(ctx, h.azure, h.name)
	owned := map[string]bool{}
	for _, r := range all {
		if id := account.Value(r.ID); strings.EqualFold(id, layout.Root(id)) {
			owned[layout.Root(id)] = h.owns(r.ID, r.Tags)
		}
	}
	stays := func(id *string) bool {
		mine, listed := owned[layout.Root(account.Value(id))]
		return listed && !mine
	}
	for _, r := range all {
		mine := h.owns(r.ID, r.Tags) || owned[layout.Root(account.Value(r.ID))] && layout.Tags(r.Tags).Neighbour(h.names.InfraID) == ""
		if mine && !stays(r.ID) && !stays(r.ManagedBy) {
			ours = append(ours, r)
		} else {
			others = append(others, r)
		}
	}
	return ours, others, err
}

// within reports whether an ID is a scope's, or of something in it.
func within(id, scope string) bool {
	return strings.HasPrefix(strings.ToLower(id)+"/", strings.ToLower(scope)+"/")
}

// nameOf returns the last part of an ID.
func nameOf(id string) string { return id[strings.LastIndex(id, "/")+1:] }
