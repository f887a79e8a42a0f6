package azuretest

import "strings"

// counted lists by provider the quotas that count resources.
var counted = map[string]map[string]string{
	"microsoft.compute": {"virtualMachines": virtualMachines, "availabilitySets": availabilitySets},
	"microsoft.storage": {"StorageAccounts": storageAccounts},
	"microsoft.network": {
		"VirtualNetworks": virtualNetworks, "NetworkSecurityGroups": securityGroups, "RouteTables": routeTables, "NetworkInterfaces": interfaces,
		"PublicIPAddresses": publicAddresses, "IPv4StandardSkuPublicIpAddresses": publicAddresses, "LoadBalancers": loadBalancers, "StandardSkuLoadBalancers": loadBalancers,
	},
}

// SetQuota sets a limit in every region, such as "cores", "standardDSv3Family" or "PublicIPAddresses".
// Each is 1000 at first. Only those on processors are enforced.
func (s *Server) SetQuota(name string, limit int) {
	defer s.lock()()
	s.quotas[name] = limit
}

func (s *Server) quota(name string) int {
	if limit, set := s.quotas[name]; set {
		return limit
	}
	return 1000
}

// usage returns how much of each of a provider's quotas is used in a region.
func (s *Server) usage(provider, region string) map[string]int {
	used := map[string]int{}
	for name, kind := range counted[strings.ToLower(provider)] {
		used[name] = len(s.inRegion(kind, region))
	}
	if strings.EqualFold(provider, "Microsoft.Compute") {
		used["cores"] = 0
		for _, series := range allSeries {
			used[series.family] = 0
		}
		for _, machine := range s.inRegion(virtualMachines, region) {
			size := sizeOf(machine)
			used["cores"] += size.cores
			used[size.family] += size.cores
		}
	}
	return used
}

func (s *Server) inRegion(kind, region string) (found []*resource) {
	for _, r := range s.all(kind, subscription) {
		if r.location() == region {
			found = append(found, r)
		}
	}
	return found
}

func (s *Server) listUsages(r *request) (reply, error) {
	region, err := s.region(r.matched[1])
	if err != nil {
		return reply{}, err
	}
	var items []Object
	for name, used := range s.usage(r.matched[0], region.name) {
		items = append(items, Object{"name": Object{"value": name, "localizedValue": name}, "unit": "Count", "currentValue": used, "limit": s.quota(name)})
	}
	if strings.EqualFold(r.matched[0], "Microsoft.Storage") {
		return ok(Object{"value": items})
	}
	return s.shuffled(r, items)
}

func (s *Server) checkCores(machine *resource, z size) error {
	used := s.usage("Microsoft.Compute", machine.location())
	for _, name := range []string{z.family, "cores"} {
		if used[name]+z.cores > s.quota(name) {
			return conflict("OperationNotAllowed", "The quota %s in %s is %d, of which %d are used; %d more are required.", name, machine.location(), s.quota(name), used[name], z.cores)
		}
	}
	return nil
}
