package azuretest

import (
	"errors"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/testutil/cloudtest"
)

// forever makes operations last until Settle.
var forever = cloudtest.Behaviour{TimeScale: 300}

func (c *client) state(path string) string { return c.get(path).Text("properties.provisioningState") }

func TestOneOperationAtATimeUnderAParent(t *testing.T) {
	c := newClient(t)
	c.Behave(forever)
	rule := allow("", 300, 22).String()
	status := c.expect("Created", "PUT "+aGuard+"/securityRules/one", rule).header.Get("Azure-AsyncOperation")
	c.equal("status", c.send("GET", status, "").body["status"], "InProgress")
	c.equal("state", c.state(aGuard), updating)
	c.expect("AnotherOperationInProgress", "PUT "+aGuard+"/securityRules/two", rule)
	c.expect("AnotherOperationInProgress", "DELETE "+aGuard+"/securityRules/apiserver_in", "")
	c.expect("RetryableError", "PUT "+aNIC, c.changed(aNIC, "properties: {networkSecurityGroup: {id: "+aGuard+"}}"))
	c.Settle()
	c.equal("status", c.send("GET", status, "").body["status"], succeeded)
	c.expect("Accepted", "DELETE "+aGuard+"/securityRules/apiserver_in", "")
}

func TestNothingGoesInWhatIsStillBeingMade(t *testing.T) {
	c := newClient(t)
	c.Behave(forever)
	c.expect("Accepted", "PUT "+aZone+".new", "location: global")
	c.expect("Conflict", "PUT "+aZone+".new/A/a", "properties: {ttl: 1}")
	c.expect("Accepted", "PUT "+anAccount+"new", c.changed(anAccount, "{}"))
	c.expect("StorageAccountIsNotProvisioned", "POST "+anAccount+"new/listKeys", "")
	c.equal("blobs", c.send("GET", "https://oldsanew"+public.blobs+"/box/file", "").outcome(), "InvalidUri")
}

func TestALaterWriteToAMachinePreempts(t *testing.T) {
	c := newClient(t)
	c.Behave(forever)
	status := c.expect("OK", "PUT "+aMachine, c.changed(aMachine, "{}")).header.Get("Azure-AsyncOperation")
	c.expect("Accepted", "DELETE "+aMachine, "")
	c.equal("first", c.send("GET", status, "").outcome(), "OperationPreempted")
	c.expect("OperationNotAllowed", "PUT "+aMachine, c.changed(aMachine, "{}"))
}

func TestOperationsEndUnwatched(t *testing.T) {
	c := newClient(t)
	c.expect("Created", "PUT ~"+routeTables+"/new", "location: centralus")
	time.Sleep(unwatched)
	c.equal("state", c.state("~"+routeTables+"/new"), succeeded)
}

func TestTheSDKFollowsEachStyleOfPollingToALateFailure(t *testing.T) {
	c := newClient(t)
	resources, err := armresources.NewClient(Subscription, c.credential, c.options())
	c.must(err)
	for path, resource := range map[string]armresources.GenericResource{
		"~" + routeTables + "/new":            {Location: new(Region)},
		"~" + privateZones + "/new.example":   {Location: new("global")},
		"~" + storageAccounts + "/newaccount": {Location: new(Region), Kind: new("StorageV2"), SKU: &armresources.SKU{Name: new("Standard_LRS")}},
	} {
		put := func() (string, error) {
			poller, err := resources.BeginCreateOrUpdateByID(t.Context(), c.expand(path), c.kindAt(id(c.expand(path))).versions[0], resource, nil)
			c.must(err)
			result, err := poller.PollUntilDone(t.Context(), nil)
			if err != nil {
				return "", err
			}
			return *result.ID, nil
		}
		c.FailLate("^PUT .*/new", "AllocationFailed", "There is no room.")
		_, err := put()
		if refusal, _ := errors.AsType[*azcore.ResponseError](err); refusal == nil || refusal.ErrorCode != "AllocationFailed" || c.state(path) != failed {
			t.Errorf("%s is %s after %v", path, c.state(path), err)
		}
		made, err := put()
		c.must(err)
		c.equal("made", made+" "+c.state(path), path+" "+succeeded)
	}
}

func TestWhatFailedCannotBeUsed(t *testing.T) {
	c := newClient(t)
	c.FailLate("PUT", "InternalServerError", "It broke.")
	c.expect("OK", "PUT "+aGuard, c.changed(aGuard, "{}"))
	c.Settle()
	c.expect("ReferencedResourceNotProvisioned", "PUT "+aNIC, c.changed(aNIC, "properties: {networkSecurityGroup: {id: "+aGuard+"}}"))
}

func TestAGroupStaysWhileAnotherUsesWhatItHolds(t *testing.T) {
	c := newClient(t)
	outsider := c.Put(ID(ZoneGroup, interfaces+"/outsider"), "%s", c.expand(configuration("")))
	c.Behave(forever)
	result := c.expect("Accepted", "DELETE "+aGroup, "").header.Get("Location")
	c.equal("meanwhile", c.send("GET", result, "").outcome(), "Accepted")
	c.expect("ResourceGroupBeingDeleted", "PUT ~"+routeTables+"/new", "location: centralus")
	c.Settle()
	c.equal("blocked", c.send("GET", result, "").outcome(), "ResourceGroupDeletionBlocked")
	c.equal("left", []bool{c.get(aNetwork) != nil, c.get(aMachine) != nil}, []bool{true, false})
	c.Delete(outsider)
	result = c.expect("Accepted", "DELETE "+aGroup, "").header.Get("Location")
	c.Settle()
	c.equal("done", c.send("GET", result, "").outcome(), "OK")
	c.equal("left", c.IDs(c.expand(aGroup)), nil)
}

func TestThrottlingPunishesImpatience(t *testing.T) {
	c := newClient(t)
	c.Throttle(2)
	c.expect("OK", "GET "+aGroup, "")
	c.equal("pause", c.expect("SubscriptionRequestsThrottled", "GET "+aGroup, "").header.Get("Retry-After"), "1")
	c.expect("SubscriptionRequestsThrottled", "GET "+aGroup, "")
	time.Sleep(time.Second)
	c.expect("OK", "GET "+aGroup, "")
}

func TestAMachineStopsStartsAndHasAConsole(t *testing.T) {
	c := newClient(t)
	codes := func() []string {
		return c.expect("OK", "GET "+aMachine+"?$expand=instanceView", "").body.Texts("properties.instanceView.statuses.code")
	}
	c.Stop(c.expand(aMachine))
	c.equal("stopped", codes(), []string{"ProvisioningState/succeeded", "PowerState/deallocated"})
	c.expect("Accepted", "POST "+aMachine+"/start", "")
	c.Settle()
	c.equal("started", codes()[1], "PowerState/running")
	c.SetConsole(c.expand(aMachine), "login:")
	log := c.expect("OK", "POST "+aMachine+"/retrieveBootDiagnosticsData", "").body.Text("serialConsoleLogBlobUri")
	c.equal("console", c.send("GET", log, "").text, "login:"+string(make([]byte, pageSize-6)))
	c.equal("unsigned", c.send("GET", log+"x", "").outcome(), "AuthenticationFailed")
	c.Patch(c.expand(aMachine), "properties: {diagnosticsProfile: null}")
	c.expect("OperationNotAllowed", "POST "+aMachine+"/retrieveBootDiagnosticsData", "")
	c.equal("password", c.get(aMachine).has(osProfile+".adminPassword"), false)
}
