package azuretest

import (
	"cmp"
	"slices"
	"strings"
)

// SeedOperators adds to any installer's cluster what its operators make: a worker with a volume, a volume that is
// not in use and its snapshot, the registry's account, and the router's address, rules and records.
func (s *Server) SeedOperators(name, infraID string) {
	s.tb.Helper()
	master := s.Get(s.firstEnding("/virtualMachines/" + infraID + "-master-0"))
	c := seeder{s, Cluster{Name: name, InfraID: infraID, Group: id(master.Text("id")).group().name()}}
	subnet := s.Get(master.Text(machineNIC + ".id")).Text("properties.ipConfigurations.properties.subnet.id")
	subnet = strings.NewReplacer("-master-subnet", "-worker-subnet", "control-subnet", "compute-subnet").Replace(subnet)

	const empty = "properties: {diskSizeGB: 8, creationData: {createOption: Empty}}"
	worker := Object{"properties": Object{}}
	worker.Merge(Object{"zones": master["zones"], "plan": master["plan"], "properties": Object{
		"hardwareProfile": master.Object("properties.hardwareProfile"), "securityProfile": master.Object("properties")["securityProfile"],
	}})
	worker.add(dataDisks, Object{"lun": 0, "createOption": "Attach", "managedDisk": Object{"id": c.put(disks, "pvc-"+guid(infraID, "attached"), empty)}})
	c.machine("@-worker-x7k2p", c.nic("@-worker-x7k2p-nic", subnet, []Object{{"id": c.router(subnet)}}), worker, master.Object("properties.storageProfile.imageReference"))

	// Not every operator tags what it makes.
	volume := c.Put(c.expand("~"+disks+"/pvc-"+guid(infraID, "spare")), empty)
	c.Put(c.expand("~Microsoft.Compute/snapshots/snapshot-"+guid(infraID)), "properties: {creationData: {createOption: Copy, sourceResourceId: %s}}", volume)
	c.Put(c.expand("~"+storageAccounts+"/imageregistry"+guid(infraID)[:8]), "{kind: StorageV2, sku: {name: Standard_LRS}}")
}

// firstEnding returns the first ID with a suffix, or nothing.
func (s *Server) firstEnding(suffix string) string {
	return append(slices.DeleteFunc(s.IDs(""), func(i string) bool { return !strings.HasSuffix(i, suffix) }), "")[0]
}

// router publishes the cluster's applications as its API is published, and returns the pool that workers join.
func (c seeder) router(subnet string) (pool string) {
	service := "a" + strings.ReplaceAll(guid(c.InfraID, "router"), "-", "")[:31]
	var address string
	balancer, frontend := c.expand("~"+loadBalancers+"/@-internal"), "subnet: {id: "+subnet+"}"
	if c.Get(publicRecord("CNAME", "api."+c.Name)) != nil {
		address = c.Put(c.expand("~"+publicAddresses+"/@-"+service), staticAddress+"\ntags: {k8s-azure-cluster-name: %s, k8s-azure-service: openshift-ingress/router-default}", "", c.InfraID)
		balancer, frontend = c.expand("~"+loadBalancers+"/@"), "publicIPAddress: {id: "+address+"}"
	}
	if c.Get(balancer) == nil {
		c.Put(balancer, "sku: {name: Standard}")
	}
	pool = c.balance(balancer, balancerNames{frontend: service, pool: "@", rule: service + "-TCP-443", probe: service + "-TCP-443"}, frontend, 443)
	for _, guard := range []string{"@-nsg", "@-node-nsg"} {
		if guard = c.expand("~" + securityGroups + "/" + guard); c.Get(guard) != nil {
			c.Put(guard+"/securityRules/"+service+"-TCP-443-Internet", "%s", allow("", 500, 443))
		}
	}
	c.routerRecords(address)
	return pool
}

// routerRecords point at its public address, if it has one. In clusters whose API records bear no tag, neither do these.
func (c seeder) routerRecords(address string) {
	target := cmp.Or(c.Get(address).Text("properties.ipAddress"), "10.0.128.200")
	for _, kind := range []string{privateZones, publicZones} {
		zone := c.expand("~" + kind + "/" + c.domain())
		if api := c.Get(zone + "/A/api"); api != nil {
			c.record(zone+"/A/*.apps", target, api.Object("properties.metadata"))
			if address != "" {
				c.record(publicRecord("A", "*.apps."+c.Name), target, api.Object("properties.metadata"))
			}
		}
	}
}
