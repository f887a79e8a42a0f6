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

type assignment = armauthorization.RoleAssignment

// assignments finds the roles of the cluster's identities, wherever they apply. They would outlast the identities.
func (d *demolition) assignments(ctx context.Context, h *home, ours contents) (left []cloud.Leftover, err error) {
	found := map[string]bool{}
	for _, r := range ours {
		if !layout.Identities.Is(account.Value(r.Type)) {
			continue
		}
		roles, err := d.rolesOf(ctx, h.name, account.Value(r.Name))
		if err != nil {
			return nil, err
		}
		for _, role := range roles {
			// Those within a group go with it, and so take no right to change roles.
			if !h.whole() || !within(account.Value(role.Properties.Scope), account.Value(h.group.ID)) {
				left, found[account.Value(role.Name)] = append(left, d.assignment(role, account.Value(r.Name))), true
			}
		}
	}
	orphans, err := d.rolesByName(ctx, h)
	for _, role := range orphans {
		if !found[account.Value(role.Name)] {
			left = append(left, d.assignment(role, account.Value(role.Properties.PrincipalID)))
		}
	}
	return left, err
}

func (d *demolition) assignment(role *assignment, holder string) cloud.Leftover {
	return leftover(kindAssignment, fmt.Sprintf("of %s on %s", holder, nameOf(account.Value(role.Properties.Scope))), func(ctx context.Context) error {
		_, err := account.Client(d.azure, armauthorization.NewRoleAssignmentsClient).DeleteByID(ctx, strings.TrimPrefix(account.Value(role.ID), "/"), nil)
		return err
	})
}

// rolesByName finds those that Slipway gave on a group which stays, even if somebody has deleted the identity that would lead to them.
func (d *demolition) rolesByName(ctx context.Context, h *home) ([]*assignment, error) {
	if h == nil || h.tenure != supplied && h.tenure != defaced {
		return nil, nil
	}
	all, err := d.rolesAt(ctx, strings.TrimPrefix(account.Value(h.group.ID), "/"), "atScope()")
	// Credentials that cannot read roles have given none.
	if account.Denied(err) {
		return nil, nil
	}
	return slices.DeleteFunc(all, func(role *assignment) bool {
		properties := account.Value(role.Properties)
		return !sameID(properties.Scope, h.group.ID) || account.Value(role.Name) != assignmentName(account.Value(properties.PrincipalID))
	}), err
}

func (d *demolition) rolesOf(ctx context.Context, group, name string) ([]*assignment, error) {
	identity, err := account.Client(d.azure, armmsi.NewUserAssignedIdentitiesClient).Get(ctx, group, name, nil)
	principal := account.Value(account.Value(identity.Properties).PrincipalID)
	if _, err := exists(err); principal == "" {
		return nil, err
	}
	filter := "principalId eq '" + principal + "'"
	all, err := d.rolesAt(ctx, "subscriptions/"+d.azure.SubscriptionID, filter)
	// Credentials that are confined to the group can have given no role beyond it.
	if account.Denied(err) {
		all, err = d.rolesAt(ctx, "subscriptions/"+d.azure.SubscriptionID+"/resourceGroups/"+group, filter)
	}
	// Nothing so grave as deleting a role rests on the filter alone.
	return slices.DeleteFunc(all, func(role *assignment) bool {
		return !strings.EqualFold(account.Value(account.Value(role.Properties).PrincipalID), principal)
	}), err
}

// rolesAt lists the roles at a scope, above it and below it that pass a filter.
func (d *demolition) rolesAt(ctx context.Context, scope, filter string) ([]*assignment, error) {
	// This client, unlike the others, sends its filter as it is given.
	options := &armauthorization.RoleAssignmentsClientListForScopeOptions{Filter: new(url.PathEscape(filter))}
	return account.All(ctx, account.Client(d.azure, armauthorization.NewRoleAssignmentsClient).NewListForScopePager(scope, options),
		func(page armauthorization.RoleAssignmentsClientListForScopeResponse) []*assignment {
			return page.Value
		})
}
