package azuretest

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

func prefixes(texts []string) (parsed []netip.Prefix, err error) {
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if err != nil || prefix != prefix.Masked() {
			return nil, invalid("InvalidCIDRNotation", "%s is not an address prefix.", text)
		}
		parsed = append(parsed, prefix)
	}
	return parsed, nil
}

func subnetPrefixes(subnet *resource) ([]netip.Prefix, error) {
	return prefixes(append(subnet.doc.Texts("properties.addressPrefix"), subnet.doc.Texts("properties.addressPrefixes")...))
}

func (s *Server) admitNetwork(r, _ *resource) error {
	space, err := prefixes(r.doc.Texts("properties.addressSpace.addressPrefixes"))
	if err != nil {
		return err
	}
	var taken []netip.Prefix
	for _, subnet := range r.parts {
		own, err := subnetPrefixes(subnet)
		if err != nil {
			return err
		}
		if len(own) == 0 {
			return invalid("NoAddressPrefixOrPoolProvided", "The subnet %s has no address prefix.", subnet.id.name())
		}
		for _, prefix := range own {
			switch {
			case !slices.ContainsFunc(space, func(p netip.Prefix) bool { return p.Bits() <= prefix.Bits() && p.Contains(prefix.Addr()) }):
				return invalid("NetcfgSubnetRangeOutsideVnet", "The subnet %s is outside its network.", subnet.id.name())
			case slices.ContainsFunc(taken, prefix.Overlaps):
				return invalid("NetcfgSubnetRangesOverlap", "The subnet %s overlaps another.", subnet.id.name())
			case prefix.Addr().Is4() && prefix.Bits() > 29:
				return invalid("NetcfgInvalidSubnet", "The subnet %s is smaller than /29.", subnet.id.name())
			}
			taken = append(taken, prefix)
		}
	}
	return nil
}

func (s *Server) admitSecurityGroup(r, _ *resource) error {
	taken := map[string]string{}
	for _, rule := range r.parts {
		priority := rule.doc.number("properties.priority")
		place := fmt.Sprint(strings.ToLower(rule.doc.Text("properties.direction")), priority)
		switch {
		case priority < 100 || priority > 4096:
			return invalid("SecurityRuleInvalidPriority", "The priority of %s is not between 100 and 4096.", rule.id.name())
		case taken[place] != "":
			return invalid("SecurityRuleConflict", "%s and %s have the same direction and priority.", taken[place], rule.id.name())
		}
		taken[place] = rule.id.name()
		for one, many := range map[string]string{"sourceAddressPrefix": "es", "destinationAddressPrefix": "es", "sourcePortRange": "s", "destinationPortRange": "s"} {
			if rule.doc.has("properties."+one) == rule.doc.has("properties."+one+many) {
				return invalid("SecurityRuleParametersMissing", "%s needs either %s or %s.", rule.id.name(), one, one+many)
			}
		}
	}
	return nil
}

func (s *Server) admitLoadBalancer(r, old *resource) error {
	internal := isInternal(r)
	switch {
	case !r.doc.is("sku.name", "Standard"):
		return invalid("BasicSkuRetired", "Only Standard load balancers can be made.")
	case internal && r.doc.has("properties.frontendIPConfigurations.properties.publicIPAddress"):
		return invalid("LoadBalancerCannotHaveBothPublicAndPrivateFrontends", "%s has both public and private frontends.", r.id.name())
	case internal && r.doc.has("properties.outboundRules"):
		return invalid("OutboundRuleCannotReferenceInternalFrontend", "%s is internal, and cannot have outbound rules.", r.id.name())
	}
	ports := map[string]string{}
	for _, part := range r.parts {
		if err := checkBalancerPart(part, ports); err != nil {
			return err
		}
	}
	return s.assignAddresses(r, old)
}

func isInternal(balancer *resource) bool {
	return balancer.doc.has("properties.frontendIPConfigurations.properties.subnet")
}

// checkBalancerPart notes in ports which rule has each port of each frontend.
func checkBalancerPart(part *resource, ports map[string]string) error {
	name, properties := part.id.name(), part.doc.Object("properties")
	switch part.kind.name {
	case frontends:
		if !properties.has("subnet.id") && !properties.has("publicIPAddress.id") {
			return invalid("FrontendIPConfigurationHasNoSubnetOrPublicIP", "The frontend %s has no address.", name)
		}
	case probes:
		if properties.is("protocol", "Tcp") == properties.has("requestPath") {
			return invalid("ProbeRequestPathIsInvalid", "The probe %s must have a path if, and only if, it speaks HTTP.", name)
		}
	case balancingRules, natRules:
		frontend := id(properties.Text("frontendIPConfiguration.id"))
		port := strings.ToLower(fmt.Sprintln(frontend, properties.Text("protocol"), properties.Text("frontendPort")))
		if other := ports[port]; other != "" {
			return invalid("RulesUseSameFrontendPort", "%s and %s use the same port of one frontend.", other, name)
		}
		ports[port] = name
		outbound := containsFold(part.whole.doc.Texts("properties.outboundRules.properties.frontendIPConfigurations.id"), string(frontend))
		if part.kind.name == balancingRules && outbound && !properties.is("disableOutboundSnat", "true") {
			return invalid("LoadBalancingRuleMustDisableSNATSinceSameFrontendIPConfigurationIsReferencedByOutboundRule", "%s shares its frontend with an outbound rule.", name)
		}
	}
	return nil
}

func containsFold(texts []string, text string) bool {
	return slices.ContainsFunc(texts, func(each string) bool { return strings.EqualFold(each, text) })
}

// admitInterface lets it join one internal and one public load balancer.
func (s *Server) admitInterface(r, old *resource) error {
	joined := map[bool]*resource{}
	for _, configuration := range r.parts {
		configuration.doc.setDefault("properties.primary", configuration == r.parts[0])
		for _, reference := range configuration.references {
			if reference.to != pools && reference.to != natRules {
				continue
			}
			balancer := s.lookup(reference.target).whole
			if other := joined[isInternal(balancer)]; other != nil && other != balancer {
				return invalid("NetworkInterfaceUsesMultipleLoadBalancersOfSameType", "%s cannot join both %s and %s.", r.id.name(), other.id.name(), balancer.id.name())
			}
			joined[isInternal(balancer)] = balancer
		}
	}
	return s.assignAddresses(r, old)
}
