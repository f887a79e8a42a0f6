package infra

import (
	"context"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/google/uuid"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/cloud"
)

// contributor is the ID of that built-in role, in every cloud.
const contributor = "b24988ac-6180-42a0-ab88-20f7382dd24c"

// identity makes the machines' identity and gives it its role. It returns nil if no machine bears it.
func (b *builder) identity() *cloud.Step {
	if !b.usesIdentity() {
		return nil
	}
	type model = armmsi.Identity
	client, name := account.Client(b.azure, armmsi.NewUserAssignedIdentitiesClient), b.names.Identity
	identity := ensure(b, resource[model]{
		kind: kindIdentity, name: name,
		endpoint: endpoint[model]{
			get: func(ctx context.Context) (model, error) { return as[model](client.Get(ctx, b.group.Name, name, nil)) },
			put: func(ctx context.Context, body model) (operation[model], error) {
				return finished[model](client.CreateOrUpdate(ctx, b.group.Name, name, body, nil))
			},
		},
		want: model{Location: &b.Location, Tags: b.tags(nil)},
	})
	b.roleAssignment(identity)
	return identity.Step
}

func (b *builder) roleAssignment(identity *cloud.Made[armmsi.Identity]) {
	client, scope := account.Client(b.azure, armauthorization.NewRoleAssignmentsClient), strings.TrimPrefix(b.group.ID(), "/")
	principal := func() *string { return account.Value(identity.Value.Properties).PrincipalID }
	name := func() string { return assignmentName(account.Value(principal())) }
	b.bring(effect{
		kind: kindAssignment, name: "Contributor for " + b.names.Identity, in: []*cloud.Step{identity.Step},
		find: func(ctx context.Context) (bool, error) {
			_, err := client.Get(ctx, scope, name(), nil)
			return exists(err)
		},
		create: func(ctx context.Context) error {
			assignment := armauthorization.RoleAssignmentCreateParameters{Properties: &armauthorization.RoleAssignmentProperties{
				RoleDefinitionID: new("/subscriptions/" + b.SubscriptionID + "/providers/Microsoft.Authorization/roleDefinitions/" + contributor),
				// Naming the type spares most of the wait for the directory to hear of a new principal.
				PrincipalID: principal(), PrincipalType: new(armauthorization.PrincipalTypeServicePrincipal),
			}}
			if _, err := client.Create(ctx, scope, name(), assignment, nil); account.Reply(err).Code != "RoleAssignmentExists" {
				return err
			}
			return nil
		},
	})
}

// assignmentName must be a UUID. One that derives from the principal lets a later run find the assignment, and destroy know it for ours.
func assignmentName(principal string) string {
	return uuid.NewSHA1(uuid.MustParse(contributor), []byte(principal)).String()
}
