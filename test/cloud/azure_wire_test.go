package cloud_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
	"github.com/google/go-cmp/cmp"

	"slipway/internal/testutil/azuretest"
)

// wireModel gives the SDK's models of the bodies at the paths that end in a pattern. A list's model is that of its items.
type wireModel struct {
	pattern           *regexp.Regexp
	request, response reflect.Type
}

func call[Request, Response any](pattern string) wireModel {
	return wireModel{regexp.MustCompile("(?i)/" + strings.ReplaceAll(pattern, "*", "[^/]+") + "$"), reflect.TypeFor[Request](), reflect.TypeFor[Response]()}
}

// resource is for one that is put, got and listed.
func resource[T any](collection string) wireModel { return call[T, T](collection + "(/*)?") }

var wireModels = []wireModel{
	call[armresources.TagsPatchResource, armresources.TagsResource]("tags/default"),
	call[armstorage.AccountCheckNameAvailabilityParameters, armstorage.CheckNameAvailabilityResult]("checkNameAvailability"),
	call[armstorage.AccountCreateParameters, armstorage.Account]("storageAccounts(/*)?"),
	call[armauthorization.RoleAssignmentCreateParameters, armauthorization.RoleAssignment]("roleAssignments(/*)?"),
	resource[armauthorization.Permission]("permissions"),
	resource[armstorage.AccountListKeysResult]("listKeys"),
	resource[armstorage.BlobContainer]("containers"),
	resource[armstorage.Usage]("Microsoft.Storage/locations/*/usages"),
	resource[armmsi.Identity]("userAssignedIdentities"),
	resource[armnetwork.Usage]("Microsoft.Network/locations/*/usages"),
	resource[armnetwork.IPAddressAvailabilityResult]("CheckIPAddressAvailability"),
	resource[armnetwork.VirtualNetwork]("virtualNetworks"),
	resource[armnetwork.Subnet]("subnets"),
	resource[armnetwork.SecurityGroup]("networkSecurityGroups"),
	resource[armnetwork.RouteTable]("routeTables"),
	resource[armnetwork.NatGateway]("natGateways"),
	resource[armnetwork.PublicIPAddress]("publicIPAddresses"),
	resource[armnetwork.LoadBalancer]("loadBalancers"),
	resource[armnetwork.Interface]("networkInterfaces"),
	resource[armdns.Zone]("dnszones"),
	resource[armdns.RecordSet]("dnszones/*/*"),
	resource[armprivatedns.PrivateZone]("privateDnsZones"),
	resource[armprivatedns.VirtualNetworkLink]("virtualNetworkLinks"),
	resource[armprivatedns.RecordSet]("privateDnsZones/*/*"),
	resource[armcompute.Usage]("Microsoft.Compute/locations/*/usages"),
	resource[armcompute.ResourceSKU]("Microsoft.Compute/skus"),
	resource[armcompute.VirtualMachineImage]("offers/*/skus/*/versions"),
	resource[armcompute.RetrieveBootDiagnosticsDataResult]("retrieveBootDiagnosticsData"),
	resource[armcompute.VirtualMachine]("virtualMachines"),
	resource[armcompute.Disk]("disks"),
	resource[armcompute.DiskEncryptionSet]("diskEncryptionSets"),
	resource[armcompute.AvailabilitySet]("availabilitySets"),
	resource[armcompute.Gallery]("galleries"),
	resource[armcompute.GalleryImage]("galleries/*/images"),
	resource[armcompute.GalleryImageVersion]("images/*/versions"),
	resource[armresources.GenericResourceExpanded]("resources"),
	resource[armresources.ResourceGroup]("resourceGroups"),
	resource[armresources.Provider]("subscriptions/*/providers"),
	resource[armsubscriptions.Location]("subscriptions/*/locations"),
	resource[armsubscriptions.Subscription]("subscriptions"),
}

// unmodelled matches the calls for which the SDK modules in use have no model.
var unmodelled = regexp.MustCompile(`/(operations|operationResults|agreements)/[^/]+$`)

// expectWireFormat checks the bodies of both sides against the SDK's models, which are generated from Azure's
// specification. Each must come through its model unchanged, and have only known values where those are listed.
func expectWireFormat(t *testing.T, traffic []azuretest.Exchange) {
	t.Helper()
	for _, exchange := range traffic {
		target, _, _ := strings.Cut(exchange.URL, "?")
		if exchange.Status >= http.StatusBadRequest || exchange.Request+exchange.Response == "" || unmodelled.MatchString(target) {
			continue
		}
		model, known := modelAt(target)
		if !known {
			t.Errorf("there is no model for %s", target)
			continue
		}
		for side, faults := range map[string][]string{"request": misfits(exchange.Request, model.request), "response": misfits(exchange.Response, model.response)} {
			for _, fault := range faults {
				t.Errorf("the %s of %s %s: %s", side, exchange.Method, target, fault)
			}
		}
	}
}

func modelAt(target string) (wireModel, bool) {
	for _, model := range wireModels {
		if model.pattern.MatchString(target) {
			return model, true
		}
	}
	return wireModel{}, false
}

func misfits(body string, model reflect.Type) (faults []string) {
	for _, item := range itemsOf(body) {
		decoded := reflect.New(model)
		if err := json.Unmarshal(item, decoded.Interface()); err != nil {
			return append(faults, err.Error())
		}
		var before, after any
		check(json.Unmarshal(item, &before))
		check(json.Unmarshal(must(json.Marshal(decoded.Interface())), &after))
		if diff := cmp.Diff(before, after); diff != "" {
			faults = append(faults, diff)
		}
		faults = append(faults, unknownValues(decoded)...)
	}
	return faults
}

// itemsOf returns the items of a list or a page, or else the body itself.
func itemsOf(body string) []json.RawMessage {
	var page struct{ Value []json.RawMessage }
	if body == "" || json.Unmarshal([]byte(body), &page.Value) == nil || json.Unmarshal([]byte(body), &page) == nil && page.Value != nil {
		return page.Value
	}
	return []json.RawMessage{json.RawMessage(body)}
}

func unknownValues(value reflect.Value) (faults []string) {
	switch value.Kind() {
	case reflect.Pointer:
		return unknownValues(value.Elem())
	case reflect.Struct:
		for _, field := range value.Fields() {
			faults = append(faults, unknownValues(field)...)
		}
	case reflect.Slice, reflect.Map:
		for _, item := range value.Seq2() {
			faults = append(faults, unknownValues(item)...)
		}
	case reflect.String:
		// The specification has given up listing the sizes of machines.
		enum := value.Type()
		if enum.PkgPath() != "" && enum.Name() != "VirtualMachineSizeTypes" && !strings.Contains(sdkConstants()[enum.PkgPath()], " "+enum.Name()+` = "`+value.String()+`"`) {
			return []string{value.String() + " is no " + enum.String()}
		}
	default:
	}
	return faults
}

// sdkConstants holds by package the source that lists the values of its enums, which reflection cannot reach.
var sdkConstants = sync.OnceValue(func() map[string]string {
	list := exec.Command("go", "list", "-find", "-f", "{{.ImportPath}} {{.Dir}}")
	for _, model := range wireModels {
		list.Args = append(list.Args, model.response.PkgPath())
	}
	sources := map[string]string{}
	for line := range strings.Lines(string(must(list.Output()))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		sources[name] = string(must(os.ReadFile(filepath.Join(dir, "constants.go"))))
	}
	return sources
})
