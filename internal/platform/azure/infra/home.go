package infra

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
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
	// defaced: Slipway claimed it, but its tags have been changed since, so only what bears the cluster's tag is sure to be the cluster's.
	defaced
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
	suggested, err := t.homeIn(ctx, cmp.Or(t.metadata.ResourceGroupName, t.names.Group))
	if err != nil || suggested != nil && t.claims(suggested.group) {
		return suggested, err
	}
	tagged, err := t.taggedGroups(ctx)
	switch {
	case err != nil || len(tagged) == 0:
		return suggested, err
	case len(tagged) > 1:
		return nil, fmt.Errorf("the resource groups %s and %s both have the tag %s; take it off the one that is not the cluster's",
			tagged[0].name, tagged[1].name, layout.ClusterTag(t.names.InfraID))
	}
	return tagged[0], nil
}

// homeIn returns nil if there is no such group.
func (t target) homeIn(ctx context.Context, name string) (*home, error) {
	group, err := getGroup(ctx, t.azure, name)
	if group == nil {
		return nil, err
	}
	return t.at(group), nil
}

func (t target) taggedGroups(ctx context.Context) (tagged []*home, _ error) {
	all, err := listGroups(ctx, t.azure)
	for _, listed := range all {
		if !t.claims(listed) {
			continue
		}
		// A list may lag behind, so what it shows is read again.
		h, err := t.homeIn(ctx, account.Value(listed.Name))
		if err != nil {
			return nil, err
		}
		if h != nil && t.claims(h.group) {
			tagged = append(tagged, h)
		}
	}
	slices.SortFunc(tagged, func(a, b *home) int { return cmp.Compare(a.name, b.name) })
	return tagged, err
}

func (t target) claims(group *armresources.ResourceGroup) bool {
	return layout.Tags(group.Tags).ClaimGroup(account.Value(group.Name), t.names.InfraID)
}

func (t target) at(group *armresources.ResourceGroup) *home {
	h := &home{target: t, group: group, name: account.Value(group.Name), tags: group.Tags}
	usual := strings.EqualFold(h.name, t.names.Group) && !strings.EqualFold(h.name, t.metadata.ResourceGroupName)
	// Whole metadata would name a supplied group. Without it, such a group may have the usual name, and only its tags tell it apart.
	vouched := usual && t.metadata.CloudName != ""
	upstreamMade := vouched || usual && h.tags.Get(layout.RegionTag) == ""
	switch origin := h.tags.Get(layout.OriginTag); {
	case vouched && len(h.tags.Clusters()) == 0:
		h.tenure = untagged
	case !t.claims(group):
		h.tenure = unclaimed
	case origin == layout.Supplied && h.tags.HeldIsIntact():
		h.tenure = supplied
	case origin == layout.Created && usual, origin == "" && upstreamMade:
		h.tenure = created
	case origin != "" || h.tags.Get(cloud.ArchitectureTag) != "" || t.metadata.SubscriptionID != "":
		h.tenure = defaced
	default:
		h.tenure = unrecorded
	}
	return h
}

// checkUnmanaged refuses a group that a service runs, as Azure Red Hat OpenShift does its clusters'.
func (h *home) checkUnmanaged() error {
	if manager := account.Value(h.group.ManagedBy); manager != "" {
		return fmt.Errorf("its resource group %s is managed by %s; delete that instead", h.name, manager)
	}
	return nil
}

// byTag reports whether nothing but its own tag can show a resource to be the cluster's.
func (h *home) byTag() bool { return h.tenure == defaced || h.tenure == unclaimed }

// whole reports whether the group itself goes with the cluster.
func (h *home) whole() bool { return h.tenure == created || h.tenure == untagged }

// owns reports whether a top-level resource in the group is the cluster's.
func (h *home) owns(id *string, tags layout.Tags) bool {
	switch {
	case tags.Neighbour(h.names.InfraID) != "" || tags.Clusters()[h.names.InfraID] == layout.Shared:
		return false
	// It may have taken the name of something that the group held. But the tag proves nothing if it came down from the group, with the others.
	case tags.OwnedBy(h.names.InfraID) && tags.Get(layout.OriginTag) == "":
		return true
	default:
		return !h.byTag() && !h.tags.Held(account.Value(id))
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
