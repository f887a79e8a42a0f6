package infra

import (
	"context"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// getGroup returns nil if there is no such group.
func getGroup(ctx context.Context, azure *account.Account, name string) (*armresources.ResourceGroup, error) {
	reply, err := account.Client(azure, armresources.NewResourceGroupsClient).Get(ctx, name, nil)
	if found, err := exists(err); !found {
		return nil, err
	}
	return &reply.ResourceGroup, nil
}

func listGroups(ctx context.Context, azure *account.Account) ([]*armresources.ResourceGroup, error) {
	return account.All(ctx, account.Client(azure, armresources.NewResourceGroupsClient).NewListPager(nil),
		func(page armresources.ResourceGroupsClientListResponse) []*armresources.ResourceGroup {
			return page.Value
		})
}

func listContents(ctx context.Context, azure *account.Account, group string) ([]*armresources.GenericResourceExpanded, error) {
	return list(ctx, account.Client(azure, armresources.NewClient).NewListByResourceGroupPager(group, nil),
		func(page armresources.ClientListByResourceGroupResponse) []*armresources.GenericResourceExpanded {
			return page.Value
		})
}

func beingDeleted(group *armresources.ResourceGroup) bool {
	return account.Value(account.Value(group.Properties).ProvisioningState) == "Deleting"
}

// patchTags adds or removes some tags, and leaves all else about a resource alone.
func patchTags(ctx context.Context, azure *account.Account, id string, operation armresources.TagsPatchOperation, tags layout.Tags) error {
	patch := armresources.TagsPatchResource{Operation: &operation, Properties: &armresources.Tags{Tags: tags}}
	return complete(ctx, kindGroupTags, func() (*runtime.Poller[armresources.TagsClientUpdateAtScopeResponse], error) {
		return account.Client(azure, armresources.NewTagsClient).BeginUpdateAtScope(ctx, strings.TrimPrefix(id, "/"), patch, nil)
	})
}
