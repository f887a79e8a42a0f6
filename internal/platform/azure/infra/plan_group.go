package infra

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// maxTags is how many Azure allows on a group.
const maxTags = 50

// resourceGroup makes the group, or claims the user's. Either way one call writes all the
// tags, before anything else is made, so whatever the cluster has can be found from them.
func (b *builder) resourceGroup() *cloud.Step {
	kind, create := kindGroup, b.createGroup
	if b.supplied {
		kind, create = kindGroupTags, b.claimGroup
	}
	return cloud.Add(b.plan, effect{kind: kind, name: b.group.Name, find: b.checkGroup, create: create}.resource()).Step
}

// checkGroup reports whether the group is the cluster's already, or else why it cannot become so.
func (b *builder) checkGroup(ctx context.Context) (ours bool, err error) {
	group, err := getGroup(ctx, b.azure, b.group.Name)
	switch {
	case err != nil || group == nil && !b.supplied:
		return false, err
	case group == nil:
		return false, errors.New("it does not exist; create it, or remove platform.azure.resourceGroupName")
	}
	switch tags := layout.Tags(group.Tags); {
	case beingDeleted(group):
		return false, errors.New("it is being deleted; wait until it is gone")
	case tags.ClaimGroup(b.group.Name, b.names.InfraID) && tags.Get(layout.OriginTag) != "":
		return true, nil
	case tags.Neighbour(b.names.InfraID) != "":
		return false, fmt.Errorf("it is claimed by the cluster %s; destroy that, or name another group", tags.Neighbour(b.names.InfraID))
	case !b.supplied:
		return false, errors.New("it exists, and Slipway did not make it; remove it, or name it in platform.azure.resourceGroupName")
	case !strings.EqualFold(account.Value(group.Location), b.Location):
		return false, fmt.Errorf("it is in %s, and the cluster in %s; name a group in the cluster's region", account.Value(group.Location), b.Location)
	}
	return false, nil
}

// index returns the tags that lead from the group to the rest of the cluster.
func (b *builder) index(origin string) map[string]string {
	index := map[string]string{
		layout.ClusterTag(b.names.InfraID): layout.Owned,
		cloud.ArchitectureTag:              cloud.FormatArchitecture(layout.Architecture()),
		layout.OriginTag:                   origin,
		layout.GroupNameTag:                b.group.Name,
		layout.RegionTag:                   b.Location,
		layout.DomainTag:                   b.domain(),
	}
	if b.publicZone != nil {
		index[layout.BaseDomainGroupTag], index[layout.PublicZoneTag] = b.publicZone.group, b.publicZone.name
	}
	if b.Network.VNet.Exists() {
		index[layout.NetworkGroupTag] = b.Network.VNet.ResourceGroup
	}
	return index
}

func (b *builder) createGroup(ctx context.Context) error {
	group := armresources.ResourceGroup{Location: &b.Location, Tags: b.tags(b.index(layout.Created))}
	_, err := account.Client(b.azure, armresources.NewResourceGroupsClient).CreateOrUpdate(ctx, b.group.Name, group, nil)
	return err
}

func (b *builder) claimGroup(ctx context.Context) error {
	claim, err := b.claim(ctx)
	if err != nil {
		return err
	}
	return patchTags(ctx, b.azure, b.group.ID(), armresources.TagsPatchOperationMerge, claim)
}

// claim returns the tags for a supplied group. The user's tags are not among them: destroy could not tell those from the group's own.
func (b *builder) claim(ctx context.Context) (layout.Tags, error) {
	group, groupErr := getGroup(ctx, b.azure, b.group.Name)
	contents, err := listContents(ctx, b.azure, b.group.Name)
	if err := errors.Join(groupErr, err); err != nil {
		return nil, err
	}
	// The list may lag behind, and what was made just now for the cluster to use is the likeliest to be missing.
	ids := slices.DeleteFunc(b.borrowed(), func(id string) bool { return !within(id, b.group.ID()) })
	for _, held := range contents {
		ids = append(ids, account.Value(held.ID))
	}
	claim := layout.RecordHeld(ids)
	for key, value := range b.index(layout.Supplied) {
		claim[key] = &value
	}
	all := maps.Clone(claim)
	maps.Copy(all, account.Value(group).Tags)
	if len(all) > maxTags {
		return nil, fmt.Errorf("recording the cluster and the %d resources that the group holds takes %d tags, and with its own that is more than the %d that Azure allows; name an emptier group",
			len(contents), len(claim), maxTags)
	}
	return claim, nil
}
