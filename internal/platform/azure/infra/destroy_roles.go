package infra

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// assignments finds the roles of the cluster's identities, wherever they apply. They would outlast the identities.
func (d *demolition) assignments(ctx context.Context, h *home, ours contents) (left []cloud.Leftover, err error) {
	client := account.Client(d.azure, armauthorization.NewRoleAssignmentsClient)
	for _, r := range ours {
		if !layout.Identities.Is(account.Value(r.Type)) {
			continue
		}
		assignments, err := d.rolesOf(ctx, h.name, account.Value(r.Name))
		if err != nil {
			return nil, err
		}
		for _, assignment := range assignments {
			scope := account.Value(assignment.Properties.Scope)
			// Those within a group go with it, and so take no right to change roles.
			if h.whole() && within(scope, account.Value(h.group.ID)) {
				continue
			}
			left = append(left, leftover(kindAssignment, fmt.Sprintf("of %s on %s", account.Value(r.Name), nameOf(scope)), func(ctx context.Context) error {
				_, err := client.DeleteByID(ctx, strings.TrimPrefix(account.Value(assignment.ID), "/"), nil)
				return err
			}))
		}
	}
	return left, nil
}

func (d *demolition) rolesOf(ctx context.Context, group, name string) ([]*armauthorization.RoleAssignment, error) {
	identity, err := account.Client(d.azure, armmsi.NewUserAssignedIdentitiesClient).Get(ctx, group, name, nil)
	principal := account.Value(account.Value(identity.Properties).PrincipalID)
	if _, err := exists(err); principal == "" {
		return nil, err
	}
	all, err := d.rolesAt(ctx, "subscriptions/"+d.azure.SubscriptionID, principal)
	// Credentials that are confined to the group can have given no role beyond it.
	if account.Denied(err) {
		all, err = d.rolesAt(ctx, "subscriptions/"+d.azure.SubscriptionID+"/resourceGroups/"+group, principal)
	}
	// Nothing so grave as deleting a role rests on the filter alone.
	return slices.DeleteFunc(all, func(assignment *armauthorization.RoleAssignment) bool {
		return !strings.EqualFold(account.Value(account.Value(assignment.Properties).PrincipalID), principal)
	}), err
}

// rolesAt lists a principal's roles at a scope, above it and below it.
func (d *demolition) rolesAt(ctx context.Context, scope, principal string) ([]*armauthorization.RoleAssignment, error) {
	// This client, unlike the others, sends its filter as it is given.
	options := &armauthorization.RoleAssignmentsClientListForScopeOptions{Filter: new(url.PathEscape("principalId eq '" + principal + "'"))}
	return account.All(ctx, account.Client(d.azure, armauthorization.NewRoleAssignmentsClient).NewListForScopePager(scope, options),
		func(page armauthorization.RoleAssignmentsClientListForScopeResponse) []*armauthorization.RoleAssignment {
			return page.Value
		})
}
