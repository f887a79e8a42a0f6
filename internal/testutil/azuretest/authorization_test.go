package azuretest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/testutil/cloudtest"
)

func TestSigningIn(t *testing.T) {
	elsewhere := cloud.Configuration{ActiveDirectoryAuthorityHost: cloud.AzurePublic.ActiveDirectoryAuthorityHost, Services: map[cloud.ServiceName]cloud.ServiceConfiguration{
		cloud.ResourceManager: {Endpoint: "https://" + public.management, Audience: government.audiences[0]},
	}}
	for _, test := range []struct {
		server       *Server
		cloud        cloud.Configuration
		secret, want string
	}{
		{New(t), cloud.AzurePublic, ClientSecret, ""},
		{NewGovernment(t), cloud.AzureGovernment, ClientSecret, ""},
		{New(t), cloud.AzurePublic, "wrong", "AADSTS7000215"},
		{New(t), elsewhere, ClientSecret, "InvalidAuthenticationTokenAudience"},
	} {
		options := azcore.ClientOptions{Cloud: test.cloud, Transport: test.server.Proxy().Client()}
		credential, err := azidentity.NewClientSecretCredential(Tenant, ClientID, test.secret, &azidentity.ClientSecretCredentialOptions{ClientOptions: options})
		test.server.must(err)
		client, err := armresources.NewResourceGroupsClient(Subscription, credential, &arm.ClientOptions{ClientOptions: options})
		test.server.must(err)
		if _, err = client.Get(t.Context(), ZoneGroup, nil); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestPermissionsAreEnforcedAndListed(t *testing.T) {
	c := newClient(t)
	c.expect("InvalidAuthenticationToken", "GET "+aGroup, "", "Authorization", "Bearer made-up")
	c.Deny("Microsoft.Compute/*/delete", subnets+"/join/action")
	c.expect("OK", "GET "+aMachine, "")
	c.expect("AuthorizationFailed", "DELETE "+aMachine, "")
	c.expect("LinkedAuthorizationFailed", "PUT ~"+interfaces+"/new", configuration(""))
	c.equal("taken", c.Actions(), []string{virtualMachines + "/delete", virtualMachines + "/read", interfaces + "/write", subnets + "/join/action"})
	for _, role := range c.items(aGroup + "/providers/Microsoft.Authorization/permissions").Objects("value") {
		c.equal("listed", slices.Contains(role.Texts("notActions"), "Microsoft.Compute/*/delete"), true)
	}
}

func TestRoleAssignments(t *testing.T) {
	c := newClient(t)
	assign := func(want, scope, name, identity string) {
		t.Helper()
		c.expect(want, "PUT "+scope+"/providers/"+roleAssignments+"/"+guid(name),
			"properties: {roleDefinitionId: "+string(roleID(Contributor))+", principalId: '"+c.get(identity).Text("properties.principalId")+"'}")
	}
	c.Behave(cloudtest.Behaviour{Lag: time.Hour})
	assign("PrincipalNotFound", aGroup, "a", c.put(identities, "new", "{}"))
	assign("RoleAssignmentExists", aGroup, "a", anActor)
	assign("Created", GroupID(ZoneGroup), "a", anActor)
	assign("RoleAssignmentUpdateNotPermitted", aNetwork, "a", anActor)

	all := string(subscription) + "/providers/" + roleAssignments
	its := all + "?$filter=principalId eq '" + c.get(anActor).Text("properties.principalId") + "'"
	c.equal("counts", []int{len(c.names(its)), len(c.names(all + "?$filter=atScope()")), len(c.names(all + "?$filter=principalId eq 'other'"))}, []int{2, 0, 0})
	c.Delete(c.expand(aGroup))
	c.equal("outlives its principal", c.names(its), []string{guid("a")})
}
