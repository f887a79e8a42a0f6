package azuretest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sizes that the subscription cannot have everywhere.
const (
	// RestrictedSize is not to be had in zone 2.
	RestrictedSize = "Standard_D8as_v5"
	// ForbiddenSize is listed, but not to be had at all.
	ForbiddenSize = "Standard_M8ms"
)

// series is a family of machine sizes.
type series struct {
	// name has a place for the number of processors.
	name, family string
	processors   []int
	memoryEach   int
	generations  string
	// with lists its optional capabilities.
	with []string
	arm  bool
}

const (
	premium      = "PremiumIO"
	accelerated  = "AcceleratedNetworkingEnabled"
	atHost       = "EncryptionAtHostSupported"
	ultra        = "UltraSSDAvailable"
	untrusted    = "TrustedLaunchDisabled"
	confidential = "ConfidentialComputingType"
)

var allSeries = []series{
	{name: "Standard_D%ds_v3", family: "standardDSv3Family", processors: []int{2, 4, 8, 16}, memoryEach: 4, generations: "V1,V2", with: []string{premium, accelerated, atHost, ultra}},
	{name: "Standard_D%ds_v5", family: "standardDSv5Family", processors: []int{4, 8, 16}, memoryEach: 4, generations: "V1,V2", with: []string{premium, accelerated, atHost, ultra}},
	{name: "Standard_D%das_v5", family: "standardDASv5Family", processors: []int{8}, memoryEach: 4, generations: "V1,V2", with: []string{premium, accelerated, atHost}},
	{name: "Standard_D%dps_v5", family: "standardDPSv5Family", processors: []int{4, 8}, memoryEach: 4, generations: "V2", with: []string{premium, accelerated, atHost, untrusted}, arm: true},
	{name: "Standard_DC%das_v5", family: "standardDCASv5Family", processors: []int{4, 8}, memoryEach: 4, generations: "V2", with: []string{premium, confidential}},
	{name: "Standard_D%d_v3", family: "standardDv3Family", processors: []int{8}, memoryEach: 4, generations: "V1", with: []string{accelerated, untrusted}},
	{name: "Standard_B%dms", family: "standardBSFamily", processors: []int{4}, memoryEach: 4, generations: "V1,V2", with: []string{premium, atHost}},
	{name: "Standard_F%ds_v2", family: "standardFSv2Family", processors: []int{4}, memoryEach: 2, generations: "V1,V2", with: []string{premium, accelerated, atHost}},
	{name: "Standard_M%dms", family: "standardMSFamily", processors: []int{8}, memoryEach: 27, generations: "V1,V2", with: []string{premium, accelerated, untrusted}},
}

type size struct {
	series
	name  string
	cores int
}

func sizes() (all []size) {
	for _, series := range allSeries {
		for _, cores := range series.processors {
			all = append(all, size{series, fmt.Sprintf(series.name, cores), cores})
		}
	}
	return all
}

// sizeOf returns a machine's size, which has no name if there is no such size.
func sizeOf(machine *resource) size {
	for _, size := range sizes() {
		if machine.doc.is("properties.hardwareProfile.vmSize", size.name) {
			return size
		}
	}
	return size{}
}

func (z size) can(capability string) bool { return slices.Contains(z.with, capability) }

func architecture(arm bool) string {
	if arm {
		return "Arm64"
	}
	return "x64"
}

func (s *Server) listSizes(r *request) (reply, error) {
	wanted, err := parseFilter(r, "location")
	if err != nil {
		return reply{}, err
	}
	var items []Object
	for _, region := range s.cloud.regions {
		if !strings.EqualFold(cmp.Or(wanted["location"], region.name), region.name) {
			continue
		}
		for _, size := range sizes() {
			items = append(items, s.describeSize(size, region))
		}
		items = append(items,
			s.describeSKU("disks", "Premium_LRS", region, nil),
			s.describeSKU("availabilitySets", "Aligned", region, Object{"MaximumPlatformFaultDomainCount": strconv.Itoa(faultDomains)}))
	}
	return s.shuffled(r, items)
}

func (s *Server) describeSKU(kind, name string, region region, capabilities Object) Object {
	zones := region.zones()
	shuffle(s, zones)
	sku := Object{"resourceType": kind, "name": name, "locations": []string{region.name}, "restrictions": []any{}}
	sku.add("locationInfo", Object{"location": region.name, "zones": zones})
	for name, value := range capabilities {
		sku.add("capabilities", Object{"name": name, "value": value})
	}
	return sku
}

func (s *Server) describeSize(z size, region region) Object {
	capabilities := Object{
		"vCPUs": strconv.Itoa(z.cores), "vCPUsAvailable": strconv.Itoa(z.cores), "MemoryGB": strconv.Itoa(z.cores * z.memoryEach),
		"HyperVGenerations": z.generations, "CpuArchitectureType": architecture(z.arm), premium: "False", accelerated: "False", atHost: "False",
	}
	for _, capability := range z.with {
		capabilities[capability] = "True"
	}
	if delete(capabilities, ultra); z.can(confidential) {
		capabilities[confidential] = "SNP"
	}
	sku := s.describeSKU("virtualMachines", z.name, region, capabilities)
	sku["tier"], sku["size"], sku["family"] = "Standard", strings.TrimPrefix(z.name, "Standard_"), z.family
	if z.can(ultra) && region.zonal {
		// The specification has "name". Azure sends a capital, and the SDK reads only that.
		sku.Object("locationInfo").add("zoneDetails", Object{"Name": region.zones(), "capabilities": []Object{{"name": ultra, "value": "True"}}})
	}
	here := []string{region.name}
	switch {
	case z.name == ForbiddenSize:
		sku.add("restrictions", Object{"type": "Location", "values": here, "reasonCode": "NotAvailableForSubscription", "restrictionInfo": Object{"locations": here}})
	case z.name == RestrictedSize && region.zonal:
		sku.add("restrictions", Object{"type": "Zone", "values": here, "reasonCode": "NotAvailableForSubscription", "restrictionInfo": Object{"locations": here, "zones": []string{"2"}}})
	}
	return sku
}
