package infra

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"

	"slipway/internal/platform/azure/account"
	"slipway/internal/preflight"
)

func (b *builder) checkPermissions(ctx context.Context) (checks []preflight.Check) {
	granted := map[string][]*armauthorization.Permission{}
	for _, n := range needs() {
		group := n.scope(&b.blueprint)
		if group == "" {
			continue
		}
		subject := "permissions for " + n.purpose
		if _, asked := granted[group]; !asked {
			permissions, err := b.permissions(ctx, group)
			if err != nil {
				return append(checks, unchecked(preflight.Permission, subject, "in "+group, err)...)
			}
			granted[group] = permissions
		}
		check := preflight.Outcome(preflight.Permission, subject, "in "+group, nil)
		if lacking := slices.DeleteFunc(n.expanded(), func(action string) bool { return allows(granted[group], action) }); len(lacking) > 0 {
			check.Status, check.Detail = preflight.Failed, fmt.Sprintf(
				"the credentials lack %s in %s; give them the roles Contributor and User Access Administrator", strings.Join(lacking, ", "), group)
			// Outside the cluster's group, a role may have been given on the one resource, which this list does not show.
			if n.later || group != b.group.Name {
				check.Status = preflight.Warning
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// allows reports whether any one role has an action and does not except it.
func allows(permissions []*armauthorization.Permission, action string) bool {
	// In Azure's patterns a star also matches slashes.
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", " ") }
	matches := func(pattern *string) bool {
		matched, _ := path.Match(plain(account.Value(pattern)), plain(action))
		return matched
	}
	return slices.ContainsFunc(permissions, func(role *armauthorization.Permission) bool {
		return slices.ContainsFunc(role.Actions, matches) && !slices.ContainsFunc(role.NotActions, matches)
	})
}

// permissions returns the caller's in a group. One that is yet to be made will have those of the subscription.
func (b *builder) permissions(ctx context.Context, group string) ([]*armauthorization.Permission, error) {
	pager := account.Client(b.azure, armauthorization.NewPermissionsClient).NewListForResourceGroupPager(group, nil)
	all, err := account.All(ctx, pager, func(page armauthorization.PermissionsClientListForResourceGroupResponse) []*armauthorization.Permission {
		return page.Value
	})
	if account.NotFound(err) {
		return b.subscriptionPermissions(ctx)
	}
	return all, err
}

// subscriptionPermissions makes the same call one scope higher, for which the SDK has no method.
func (b *builder) subscriptionPermissions(ctx context.Context) (all []*armauthorization.Permission, _ error) {
	client := account.TenantClient(b.azure, func(token azcore.TokenCredential, options *arm.ClientOptions) (*arm.Client, error) {
		return arm.NewClient("slipway", "v1.0.0", token, options)
	})
	next := runtime.JoinPaths(client.Endpoint(), "subscriptions", b.SubscriptionID, "providers/Microsoft.Authorization/permissions") + "?api-version=2022-04-01"
	for next != "" {
		request, err := runtime.NewRequest(ctx, http.MethodGet, next)
		if err != nil {
			return nil, err
		}
		reply, err := client.Pipeline().Do(request) //nolint:bodyclose // The pipeline has read and closed it.
		if err != nil {
			return nil, err
		}
		if reply.StatusCode != http.StatusOK {
			return nil, runtime.NewResponseError(reply)
		}
		var page armauthorization.PermissionGetResult
		if err := runtime.UnmarshalAsJSON(reply, &page); err != nil {
			return nil, err
		}
		all, next = append(all, page.Value...), account.Value(page.NextLink)
	}
	return all, nil
}
