package infra_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// The cluster has a gallery, a NAT gateway and no zones, so that every resource is there.
func TestLayoutsChangeOnlyWithTheirVersions(t *testing.T) {
	f := start(t)
	f.azure.Marketplace = false
	f.configure(small, `
platform: {azure: {region: `+azuretest.ZonelessRegion+`, outboundType: NatGateway}}
controlPlane: {platform: null}
compute: null`).create()

	shapes := map[string][]string{}
	for _, exchange := range f.azure.Traffic() {
		target, _, _ := strings.Cut(exchange.URL, "?")
		if component := componentOf(target); exchange.Method == http.MethodPut && exchange.Status < http.StatusBadRequest && component != "" {
			var body azuretest.Object
			check(json.Unmarshal([]byte(exchange.Request), &body))
			if recorded := body.Object("tags")[cloud.ArchitectureTag]; body["tags"] != nil && recorded != cloud.FormatArchitecture(layout.Architecture()) {
				t.Errorf("%s records the layouts as %v", target, recorded)
			}
			// A new version for one component leaves the others as they are.
			delete(body.Object("tags"), cloud.ArchitectureTag)
			// A machine's size and image are the user's choice. Only the names of its parts are the layout's.
			if strings.Contains(target, "/virtualMachines/") {
				body = azuretest.Object{
					"disk": body.Text("properties.storageProfile.osDisk.name"), "nic": body.Text("properties.networkProfile.networkInterfaces.id"),
					"set": body.Text("properties.availabilitySet.id"),
				}
			}
			shapes[component] = append(shapes[component], f.generalise(target+" "+body.String()))
		}
	}
	for component := range shapes {
		shapes[component] = slices.Compact(slices.Sorted(slices.Values(shapes[component])))
	}
	cloudtest.CheckLayouts(t, layout.Architecture(), shapes)

	docs := string(must(os.ReadFile("../../../../docs/azure.md")))
	for component, version := range layout.Architecture() {
		if row := fmt.Sprintf("| `%s` | %d |", component, version); !strings.Contains(docs, row) {
			t.Errorf("docs/azure.md has no row %s", row)
		}
	}
}

func componentOf(id string) string {
	return map[string]string{
		"virtualNetworks": cloud.Network, "routeTables": cloud.Network, "natGateways": cloud.Network,
		"privateDnsZones": cloud.Network, "virtualNetworkLinks": cloud.Network, "A": cloud.Network, "CNAME": cloud.Network,
		"networkSecurityGroups": cloud.SecurityGroups,
		"loadBalancers":         cloud.LoadBalancers, "publicIPAddresses": cloud.LoadBalancers,
		"networkInterfaces": cloud.NICs, "virtualMachines": cloud.NICs,
		"galleries": cloud.Image, "images": cloud.Image, "versions": cloud.Image, "storageAccounts": cloud.Image, "containers": cloud.Image,
		"userAssignedIdentities": cloud.Identity, "roleAssignments": cloud.Identity,
	}[path.Base(path.Dir(id))]
}

// generalise takes out of a line what differs between clusters of one layout.
func (f *fixture) generalise(line string) string {
	id := f.order.InfraID
	line = strings.NewReplacer(
		azuretest.GroupID(id+"-rg")+"/providers/", "", "/subscriptions/"+azuretest.Subscription, "", azuretest.Contributor, "CONTRIBUTOR",
		id, "ID", strings.ReplaceAll(id, "-", "_"), "ID", strings.ReplaceAll(id, "-", ""), "ID",
	).Replace(line)
	return regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`).ReplaceAllString(line, "UUID")
}
