package azuretest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// link is a field by which one kind of resource refers to another.
type link struct {
	from, path, to string
	// back is the target's property that shows who refers to it: as a list, or alone if the link is exclusive.
	back string
	// exclusive is the code that refuses a second resource's reference to the same target.
	exclusive string
	// loose links do not stop the target's deletion, and may lead to another region.
	loose bool
	// verb is the permission that it takes on the target.
	verb string
}

const join = "join/action"

var links = []link{
	{from: subnets, path: "properties.networkSecurityGroup", to: securityGroups, back: "subnets", verb: join},
	{from: subnets, path: "properties.routeTable", to: routeTables, back: "subnets", verb: join},
	{from: subnets, path: "properties.natGateway", to: natGateways, back: "subnets", verb: join},
	{from: natGateways, path: "properties.publicIpAddresses", to: publicAddresses, back: "natGateway", exclusive: "PublicIPAddressInUse", verb: join},
	{from: frontends, path: "properties.publicIPAddress", to: publicAddresses, back: "ipConfiguration", exclusive: "PublicIPAddressInUse", verb: join},
	{from: frontends, path: "properties.subnet", to: subnets, back: "ipConfigurations", verb: join},
	{from: balancingRules, path: "properties.frontendIPConfiguration", to: frontends, back: "loadBalancingRules"},
	{from: balancingRules, path: "properties.backendAddressPool", to: pools, back: "loadBalancingRules"},
	{from: balancingRules, path: "properties.probe", to: probes, back: "loadBalancingRules"},
	{from: outboundRules, path: "properties.frontendIPConfigurations", to: frontends, back: "outboundRules"},
	{from: outboundRules, path: "properties.backendAddressPool", to: pools, back: "outboundRules"},
	{from: natRules, path: "properties.frontendIPConfiguration", to: frontends, back: "inboundNatRules"},
	{from: interfaces, path: "properties.networkSecurityGroup", to: securityGroups, back: "networkInterfaces", verb: join},
	{from: ipConfigurations, path: "properties.subnet", to: subnets, back: "ipConfigurations", verb: join},
	{from: ipConfigurations, path: "properties.publicIPAddress", to: publicAddresses, back: "ipConfiguration", exclusive: "PublicIPAddressInUse", verb: join},
	{from: ipConfigurations, path: "properties.loadBalancerBackendAddressPools", to: pools, back: "backendIPConfigurations", verb: join},
	{from: ipConfigurations, path: "properties.loadBalancerInboundNatRules", to: natRules, back: "backendIPConfiguration", exclusive: "InboundNatRuleInUse", verb: join},
	{from: linkServices, path: "properties.loadBalancerFrontendIpConfigurations", to: frontends},
	{from: zoneLinks, path: "properties.virtualNetwork", to: virtualNetworks, loose: true, verb: join},
	{from: virtualMachines, path: "properties.networkProfile.networkInterfaces", to: interfaces, back: "virtualMachine", exclusive: "NicInUse", verb: join},
	{from: virtualMachines, path: "properties.availabilitySet", to: availabilitySets, back: "virtualMachines"},
	{from: virtualMachines, path: "properties.storageProfile.osDisk.managedDisk", to: disks, back: managedBy, exclusive: "OperationNotAllowed"},
	{from: virtualMachines, path: "properties.storageProfile.dataDisks.managedDisk", to: disks, back: managedBy, exclusive: "OperationNotAllowed"},
	{from: virtualMachines, path: "properties.storageProfile.osDisk.managedDisk.diskEncryptionSet", to: encryptionSets, verb: "read"},
	{from: virtualMachines, path: assignedIdentities, to: identities, loose: true, verb: "assign/action"},
	{from: storageAccounts, path: assignedIdentities, to: identities, loose: true, verb: "assign/action"},
}

const (
	// managedBy is not among a disk's properties, and is a bare ID.
	managedBy = "managedBy"
	// assignedIdentities has IDs for keys.
	assignedIdentities = "identity.userAssignedIdentities"
)

type reference struct {
	*link
	target id
}

func referencesOf(r *resource) (found []reference) {
	for n := range links {
		link := &links[n]
		if link.from != r.kind.name {
			continue
		}
		targets := r.doc.Texts(link.path + ".id")
		if link.path == assignedIdentities {
			targets = slices.Sorted(maps.Keys(r.doc.Object(link.path)))
		}
		for _, target := range targets {
			found = append(found, reference{link, id(target)})
		}
	}
	return found
}

// referrer is a resource or part that refers to another.
type referrer struct {
	*resource
	*link
}

func (s *Server) referrers(target id) (found []referrer) {
	for _, whole := range s.resources {
		for _, r := range whole.withParts() {
			for _, reference := range r.references {
				if strings.EqualFold(string(reference.target), string(target)) {
					found = append(found, referrer{r, reference.link})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b referrer) int { return cmp.Compare(a.id, b.id) })
	return found
}

func (s *Server) addBackReferences(r *resource, view Object) {
	for _, from := range s.referrers(r.id) {
		source := from.id
		if r.kind.name == availabilitySets || r.kind.name == disks {
			source = source.shouted()
		}
		switch {
		case from.back == "":
		case from.back == managedBy:
			view[managedBy] = source
		case from.exclusive != "":
			view.set("properties."+from.back, Object{"id": source})
		default:
			view.add("properties."+from.back, Object{"id": source})
		}
	}
}

// dropBackReferences ignores those that a client sends back.
func dropBackReferences(r *resource) {
	for _, link := range links {
		if link.to == r.kind.name {
			r.doc.remove("properties." + link.back)
		}
	}
}

// checkReferences checks both what a resource refers to, and that nothing refers to a part that it loses.
func (s *Server) checkReferences(r, old *resource) error {
	for _, each := range r.withParts() {
		each.references = referencesOf(each)
		for _, reference := range each.references {
			if before := old.part(each.id); before != nil && !reference.target.within(r.id) && slices.Contains(before.references, reference) {
				continue
			}
			if err := s.checkReference(each, reference); err != nil {
				return err
			}
		}
	}
	if old == nil {
		return nil
	}
	return s.checkUnused(old, r)
}

func (s *Server) checkReference(from *resource, reference reference) error {
	target := s.lookup(reference.target)
	if reference.target.within(from.whole.id) {
		target = from.whole.part(reference.target)
	}
	switch {
	case target == nil || target.kind.name != reference.to || !reference.loose && target.location() != from.location():
		return invalid("InvalidResourceReference", "%s refers to %s, which was not found in its region.", from.id, reference.target)
	case target.whole == from.whole:
		return nil
	case target.state == failed || target.state == deleting:
		return invalid("ReferencedResourceNotProvisioned", "%s refers to %s, which is in the state %s.", from.id, target.id, target.state)
	case target.busy != nil:
		return refuse(http.StatusTooManyRequests, "RetryableError", "%s refers to %s, which is in the state %s.", from.id, target.id, target.state)
	}
	for _, other := range s.referrers(target.id) {
		if reference.exclusive != "" && other.whole.id != from.whole.id {
			return invalid(reference.exclusive, "%s is in use by %s.", target.id, other.id)
		}
	}
	return nil
}

// checkUnused refuses to lose a resource or part that another resource refers to. next is what replaces it, if anything.
func (s *Server) checkUnused(old, next *resource) error {
	for _, lost := range old.withParts() {
		if next.part(lost.id) != nil {
			continue
		}
		for _, from := range s.referrers(lost.id) {
			if from.loose || from.whole == old {
				continue
			}
			status := http.StatusBadRequest
			if strings.HasPrefix(lost.kind.name, "Microsoft.Compute/") {
				status = http.StatusConflict
			}
			return refuse(status, cmp.Or(lost.kind.inUse, "Conflict"), "%s is in use by %s, and cannot be deleted.", lost.id, from.id)
		}
	}
	return nil
}

// authorizeReferences checks that the client may use what a document refers to.
func (s *Server) authorizeReferences(kind *kind, i id, doc Object) error {
	r := &resource{id: i, kind: kind, doc: doc.clone()}
	if err := s.split(r); err != nil {
		return err
	}
	for _, each := range r.withParts() {
		for _, reference := range referencesOf(each) {
			if reference.verb != "" && s.authorize(reference.to+"/"+reference.verb, reference.target) != nil {
				return refuse(http.StatusForbidden, "LinkedAuthorizationFailed", "The client does not have permission to perform action '%s/%s' on the linked scope '%s'.", reference.to, reference.verb, reference.target)
			}
		}
	}
	return nil
}
