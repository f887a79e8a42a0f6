package infra

import (
	"fmt"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// The generations of openshift-install, by their releases.
const (
	terraform  = "4.2-4.15"
	clusterAPI = "4.16+"
	anyRelease = "4.2+"
)

func slipway(version int) string { return fmt.Sprintf("slipway-%d", version) }

// differenceOf is nil for what is laid out as Create does it.
func differenceOf(component, generation string) *platform.Difference {
	if generation == slipway(layout.Architecture()[component]) || generation == anyRelease {
		return nil
	}
	if difference, known := differences()[[2]string{component, generation}]; known {
		return difference
	}
	return &platform.Difference{
		What: "These resources are not laid out in a way that this version of Slipway knows.",
		Risk: "A procedure that assumes the usual names or shapes may miss them.",
	}
}

func differences() map[[2]string]*platform.Difference {
	return map[[2]string]*platform.Difference{
		{cloud.Network, clusterAPI}: {
			What: "All zones' NAT gateways are called ID-nat and their addresses ID-eip-common, where Slipway puts the zone in each name.",
			Risk: "A script that looks for a zone's gateway by name finds several. Nothing in the cluster does.",
		},
		{cloud.Network, terraform}: {
			What: "Subnets are called ID-private-ZONE and ID-public-ZONE, without the word subnet, and the public ones share one route table.",
			Risk: "A MachineSet copied from a newer cluster finds no subnet. Renaming the subnets would break the Machines that exist.",
		},
		{cloud.SecurityGroups, clusterAPI}: nil,
		{cloud.SecurityGroups, terraform}: {
			What: "There is a group for each pool, ID-master-sg and ID-worker-sg, in place of ID-controlplane, ID-node, ID-lb and ID-apiserver-lb.",
			Risk: "A MachineSet copied from a newer cluster names groups that do not exist.",
		},
		{cloud.LoadBalancers, clusterAPI}: {
			What: "Target groups have random names, where Slipway's are ID-aint, ID-sint and ID-aext.",
			Risk: "A script must reach them through their load balancer, as the Machine API does.",
		},
		{cloud.LoadBalancers, terraform}: {
			What: "The load balancers have no security group, and their targets are addresses, not instances.",
			Risk: "Only the masters' own group can limit who reaches the API, since a load balancer that was made without a group cannot be given one.",
		},
		{cloud.Identity, terraform}: {
			What:  "The bootstrap machine's own instance profile is still there. Slipway gives that machine the masters'.",
			Risk:  "Its role can be passed to a new instance.",
			Steps: []string{"Check that no instance uses ID-bootstrap-profile.", "Delete that profile, and the role ID-bootstrap-role."},
		},
	}
}
