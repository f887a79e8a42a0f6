package inspect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// networks returns the IDs, in lower case, of those that the masters are in.
func (c *cluster) networks() map[string]bool {
	networks := map[string]bool{}
	for _, vm := range c.machines {
		for _, nic := range c.nicsOf(vm) {
			if subnets, _ := joins(nic); c.isMaster(vm) && len(subnets) > 0 {
				network, _, _ := strings.Cut(subnets[0], "/subnets/")
				networks[network] = true
			}
		}
	}
	// An install that stopped early has no masters to follow.
	for _, network := range c.ofType(layout.VirtualNetworks) {
		if c.owns(network.Name, network.Tags) {
			networks[lower(network.ID)] = true
		}
	}
	return networks
}

// network goes by how the private zone is tied to the virtual network, since that itself has never changed.
func (c *cluster) network() sorting {
	sorted := sorting{}
	for _, network := range slices.Sorted(maps.Keys(c.networks())) {
		kind, names := c.zoneOf(network)
		sorted.add(kind, append(names, path.Base(network))...)
	}
	return sorted
}

// zoneOf passes over the links of other zones, such as those of private endpoints.
func (c *cluster) zoneOf(network string) (kind *shape, names []string) {
	kind = noZone
	for _, zone := range slices.Sorted(maps.Keys(c.links)) {
		for _, link := range c.links[zone] {
			switch name := lower(link.Name); {
			case lower(account.Value(account.Value(link.Properties).VirtualNetwork).ID) != network:
			case name == c.names.InfraID+"-network-link":
				return terraformLink, []string{zone}
			case name == layout.ZoneLink(path.Base(network)):
				return currentLink, []string{zone}
			default:
				kind, names = unknown, append(names, zone)
			}
		}
	}
	for _, zone := range c.ofType(layout.DNSZones) {
		if layout.Tags(zone.Tags).OwnedBy(c.names.InfraID) {
			return legacyZone, []string{account.Value(zone.Name)}
		}
	}
	return kind, names
}

// securityGroups does not follow the subnets: those of an existing network have their owner's groups.
func (c *cluster) securityGroups() sorting {
	sorted := sorting{}
	for _, group := range c.ofType(layout.SecurityGroups) {
		switch name := account.Value(group.Name); {
		case name == c.names.SecurityGroup:
			sorted.add(oneGuard, name)
		case name == c.names.InfraID+"-controlplane-nsg", name == c.names.InfraID+"-node-nsg":
			sorted.add(twoGuards, name)
		case c.owns(group.Name, group.Tags):
			sorted.add(unknown, name)
		}
	}
	return sorted
}

// loadBalancers leaves out those that the cloud controller made for Services alone.
func (c *cluster) loadBalancers() sorting {
	sorted := sorting{}
	for _, lb := range c.balancers {
		if pools := slices.Concat(apiPools(lb), outboundPools(lb)); len(pools) > 0 {
			sorted.add(c.balancerShape(lb, pools), account.Value(lb.Name))
		}
	}
	return sorted
}

// balancerShape takes the pools of its API and outbound rules.
func (c *cluster) balancerShape(lb *armnetwork.LoadBalancer, pools []string) *shape {
	n, name := c.names, account.Value(lb.Name)
	uses := func(pool string) bool {
		return slices.ContainsFunc(pools, func(id string) bool { return strings.EqualFold(path.Base(id), pool) })
	}
	// Where the user's own routes lead out, the API's rule is all that tells the public one's generation.
	hasAPIRule := slices.ContainsFunc(account.Value(lb.Properties).LoadBalancingRules,
		func(rule *armnetwork.LoadBalancingRule) bool { return account.Value(rule.Name) == layout.APIRule })
	switch {
	case name == n.InfraID+"-internal-lb", name == n.InfraID+"-public-lb":
		return apiBalancers
	case name == n.InternalLB && uses(n.InternalPool), name == n.PublicLB && (uses(n.OutboundPool) || hasAPIRule):
		return currentBalancers
	case (name == n.InternalLB || name == n.PublicLB) && uses(n.InfraID):
		return terraformBalancers
	default:
		return unknown
	}
}

// apiPools returns the IDs, in lower case, of the pools to which a load balancer sends the API's traffic.
func apiPools(lb *armnetwork.LoadBalancer) (pools []string) {
	for _, rule := range account.Value(lb.Properties).LoadBalancingRules {
		if properties := account.Value(rule.Properties); account.Value(properties.FrontendPort) == layout.APIPort && properties.BackendAddressPool != nil {
			pools = append(pools, lower(properties.BackendAddressPool.ID))
		}
	}
	return pools
}

func outboundPools(lb *armnetwork.LoadBalancer) (pools []string) {
	for _, rule := range account.Value(lb.Properties).OutboundRules {
		pools = append(pools, lower(account.Value(account.Value(rule.Properties).BackendAddressPool).ID))
	}
	return pools
}
