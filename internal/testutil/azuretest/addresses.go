package azuretest

import (
	"crypto/sha256"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
)

const privateAddress = "properties.privateIPAddress"

// assignAddresses gives a private address to each part that is in a subnet. A dynamic one is the lowest that is free, and is kept.
func (s *Server) assignAddresses(r, old *resource) error {
	var given []netip.Addr
	for _, part := range r.parts {
		if !part.doc.has("properties.subnet.id") {
			continue
		}
		subnet := s.lookup(id(part.doc.Text("properties.subnet.id")))
		taken := append(s.takenAddresses(subnet, r.id), given...)
		part.doc.setDefault("properties.privateIPAllocationMethod", "Dynamic")
		address, _ := netip.ParseAddr(part.doc.Text(privateAddress))
		if part.doc.is("properties.privateIPAllocationMethod", "Dynamic") {
			if before := old.part(part.id); before != nil && before.doc.is("properties.subnet.id", string(subnet.id)) {
				address, _ = netip.ParseAddr(before.doc.Text(privateAddress))
			} else if address = append(freeAddresses(subnet, taken), netip.Addr{})[0]; !address.IsValid() {
				return invalid("SubnetIsFull", "The subnet %s has no address left.", subnet.id.name())
			}
		}
		if err := checkAddress(subnet, address, taken); err != nil {
			return err
		}
		part.doc.set(privateAddress, address.String())
		given = append(given, address)
	}
	return nil
}

// takenAddresses returns those that resources other than one have in a subnet.
func (s *Server) takenAddresses(subnet *resource, except id) (taken []netip.Addr) {
	for _, user := range s.referrers(subnet.id) {
		if address, err := netip.ParseAddr(user.doc.Text(privateAddress)); err == nil && user.whole.id != except {
			taken = append(taken, address)
		}
	}
	return taken
}

func subnetRange(subnet *resource) netip.Prefix {
	all, _ := subnetPrefixes(subnet) // They were checked when it was stored.
	return all[0]
}

// checkAddress refuses, among others, the first four addresses of a subnet and its last, which Azure keeps.
func checkAddress(subnet *resource, address netip.Addr, taken []netip.Addr) error {
	switch prefix := subnetRange(subnet); {
	case !prefix.Contains(address):
		return invalid("PrivateIPAddressNotInSubnet", "%s is not in the subnet %s.", address, subnet.id.name())
	case !prefix.Contains(address.Prev().Prev().Prev().Prev()) || !prefix.Contains(address.Next()):
		return invalid("PrivateIPAddressInReservedRange", "%s is reserved.", address)
	case slices.Contains(taken, address):
		return invalid("PrivateIPAddressIsAllocated", "%s is in use.", address)
	}
	return nil
}

// freeAddresses returns the lowest five.
func freeAddresses(subnet *resource, taken []netip.Addr) (free []netip.Addr) {
	prefix := subnetRange(subnet)
	for address := prefix.Addr(); prefix.Contains(address) && len(free) < 5; address = address.Next() {
		if checkAddress(subnet, address, taken) == nil {
			free = append(free, address)
		}
	}
	return free
}

func (s *Server) checkAddress(r *request) (reply, error) {
	network, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	address, _ := netip.ParseAddr(r.query.Get("ipAddress"))
	for _, subnet := range network.parts {
		if !subnetRange(subnet).Contains(address) {
			continue
		}
		if taken := s.takenAddresses(subnet, ""); checkAddress(subnet, address, taken) != nil {
			return ok(Object{"available": false, "availableIPAddresses": freeAddresses(subnet, taken)})
		}
		return ok(Object{"available": true})
	}
	return reply{}, invalid("PrivateIPAddressNotInAnySubnet", "%s is in no subnet of %s.", address, network.id.name())
}

const dnsLabel = "properties.dnsSettings.domainNameLabel"

var dnsLabels = regexp.MustCompile(`^[a-z][-a-z\d]{1,61}[a-z\d]$`)

func (s *Server) admitPublicAddress(r, _ *resource) error {
	if !r.doc.is("sku.name", "Standard") || !r.doc.is("properties.publicIPAllocationMethod", "Static") {
		return invalid("StandardSkuPublicIPAddressesMustBeStatic", "Only static addresses of the Standard SKU can be made.")
	}
	if label := r.doc.Text(dnsLabel); label != "" {
		if !dnsLabels.MatchString(label) {
			return invalid("InvalidDomainNameLabel", "The label %s does not match %s.", label, dnsLabels)
		}
		if s.labelTaken(label, r.location(), r.id) {
			return invalid("DnsRecordInUse", "Another address in %s has the label %s.", r.location(), label)
		}
		r.doc.set("properties.dnsSettings.fqdn", label+"."+r.location()+s.cloud.apps)
	}
	// It is from the range kept for benchmarks, and depends on the ID alone so that runs can be compared.
	sum := sha256.Sum256([]byte(r.id.key()))
	r.doc.set("properties.ipAddress", fmt.Sprintf("198.%d.%d.%d", 18+sum[0]%2, sum[1], sum[2]))
	r.doc.setDefault("properties.publicIPAddressVersion", "IPv4")
	return nil
}

func (s *Server) labelTaken(label, region string, except id) bool {
	return slices.ContainsFunc(s.inRegion(publicAddresses, region), func(r *resource) bool { return r.id != except && r.doc.is(dnsLabel, label) })
}
