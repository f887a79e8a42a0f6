package azuretest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/testutil/cloudtest"
)

// items follows a list to its end.
func (c *client) items(path string) Object {
	c.t.Helper()
	page := c.expect("OK", "GET "+path, "").body
	all := Object{"value": page["value"], "pages": 1}
	for pages := 2; page.has("nextLink"); pages++ {
		page = c.send("GET", page.Text("nextLink"), "").body
		all["value"], all["pages"] = append(all.values("value"), page.values("value")...), pages
	}
	return all
}

func (c *client) names(path string) []string {
	c.t.Helper()
	return slices.Sorted(slices.Values(c.items(path).Texts("value.name")))
}

func TestListsArePagedAndShuffled(t *testing.T) {
	c := newClient(t)
	c.Behave(cloudtest.Behaviour{})
	orderly := c.items(aGroup + "/resources").Texts("value.id")
	c.Behave(cloudtest.Behaviour{Shuffle: 7, PageSize: 4})
	paged := c.items(aGroup + "/resources")
	c.equal("pages", paged["pages"], (len(orderly)+3)/4)
	c.equal("same order", slices.Equal(paged.Texts("value.id"), orderly), false)
	c.equal("items", slices.Sorted(slices.Values(paged.Texts("value.id"))), slices.Sorted(slices.Values(orderly)))
}

func TestTheGenericList(t *testing.T) {
	c := newClient(t)
	const everything = string(subscription) + "/resources"
	c.equal("children", c.names(everything+"?$filter=resourceType eq '"+zoneLinks+"'"), []string{"old.example.com/@-vnet-link"})
	tagged := c.items(everything + "?$filter=tagName eq 'Kubernetes.io_cluster.@' and tagValue eq 'owned'")
	c.equal("tags", tagged.has("value.tags"), false)
	c.equal("shouted", slices.Contains(tagged.Texts("value.id"), string(id(c.expand(aMachine)).shouted())), true)
	c.equal("other value", c.names(everything+"?$filter=tagName eq 'kubernetes.io_cluster.@' and tagValue eq 'shared'"), nil)
	c.expect("InvalidFilterInQueryString", "GET "+everything+"?$filter=tagName eq 'a' and location eq 'b'", "")

	c.equal("unasked", c.items(everything).has("value.createdTime"), false)
	c.Age(time.Hour)
	created, err := time.Parse(time.RFC3339, c.items(everything+"?$expand=createdTime").Text("value.createdTime"))
	c.must(err)
	c.equal("aged", time.Since(created) >= time.Hour, true)
}

func TestRecordsAreListedBySuffix(t *testing.T) {
	c := newClient(t)
	c.SeedOperators("old", "old")
	records := ID(ZoneGroup, publicZones+"/example.com/recordsets")
	c.equal("count", len(c.names(records)), 5)
	c.equal("suffix", c.names(records+"?$recordsetnamesuffix=old"), []string{"*.apps.old", "api.old"})
	c.equal("private", c.names(aZone+"/A"), []string{"*.apps", "api", "api-int", "apiserver"})
}

func TestSizesHaveZonesAndRestrictions(t *testing.T) {
	c := newClient(t)
	find := func(region, name string) Object {
		all := c.items(string(subscription) + "/providers/Microsoft.Compute/skus?$filter=location eq '" + region + "'").Objects("value")
		return all[slices.IndexFunc(all, func(sku Object) bool { return sku.is("name", name) })]
	}
	c.equal("zones", slices.Sorted(slices.Values(find(Region, "Standard_D8s_v3").Texts("locationInfo.zones"))), []string{"1", "2", "3"})
	c.equal("no zones", find(ZonelessRegion, "Standard_D8s_v3").Texts("locationInfo.zones"), nil)
	c.equal("restricted", find(Region, RestrictedSize).Texts("restrictions.restrictionInfo.zones"), []string{"2"})
	c.equal("forbidden", find(Region, ForbiddenSize).Text("restrictions.type"), "Location")
}

func TestUsagesCountWhatExists(t *testing.T) {
	c := newClient(t)
	c.SetQuota("cores", 30)
	for quota, want := range map[string]string{
		"Compute centralus cores": "24/30", "Compute eastus cores": "0/30", "Compute centralus standardDSv3Family": "24/1000", "Network centralus PublicIPAddresses": "2/1000",
	} {
		words := strings.Fields(quota)
		all := c.items(string(subscription) + "/providers/Microsoft." + words[0] + "/locations/" + words[1] + "/usages").Objects("value")
		usage := all[slices.IndexFunc(all, func(usage Object) bool { return usage.is("name.value", words[2]) })]
		c.equal(quota, usage.Text("currentValue")+"/"+usage.Text("limit"), want)
	}
}

func TestProvidersListTheVersionsThatTheyTake(t *testing.T) {
	c := newClient(t)
	vault := c.Put(c.expand("~Microsoft.KeyVault/vaults/vault"), "{}")
	provider := c.expect("OK", "GET "+string(subscription)+"/providers/microsoft.keyvault", "").body
	url := "https://" + public.management + vault + "?api-version="
	c.equal("listed", c.send("GET", url+provider.Text("resourceTypes.apiVersions"), "").outcome(), "OK")
	c.equal("other", c.send("GET", url+"2025-04-01", "").outcome(), "NoRegisteredProviderFound")
}

func TestAccountNamesAreGlobal(t *testing.T) {
	c := newClient(t)
	c.TakeAccountName("theirs")
	for name, want := range map[string]string{"free": "true", "oldsa": "falseAlreadyExists", "theirs": "falseAlreadyExists", "No": "falseAccountNameInvalid"} {
		verdict := c.expect("OK", "POST "+string(subscription)+"/providers/Microsoft.Storage/checkNameAvailability", "{type: "+storageAccounts+", name: '"+name+"'}").body
		c.equal(name, verdict.Text("nameAvailable")+verdict.Text("reason"), want)
	}
}
