package inspect

import "slipway/internal/platform"

func differs(what, risk string, steps ...string) *platform.Difference {
	return &platform.Difference{What: what, Risk: risk, Steps: steps}
}

const (
	replaceMasters = "Replace each of these masters, one at a time, and wait for etcd to be healthy in between."
	checkScripts   = "A script that assumes today's names will miss them."
)

var (
	unknown = &shape{difference: differs("These fit no layout that an installer makes.",
		"They were made or changed by hand, so a procedure written for an installer's layout may not apply.")}
	fromLaterSlipway = differs("A later Slipway made this, in a layout that this one does not know.",
		"This Slipway may misjudge it.", "Inspect the cluster with that later Slipway.")
)

// The shapes of the network.
var (
	legacyZone = &shape{releases{oldest, 2}, differs("The cluster's names are in a private zone of the type that came before Azure Private DNS.",
		"Azure has retired that type, and tools for Private DNS do not see it.",
		"Move the records to a Private DNS zone of the same name, linked to the virtual network.",
		"Put the new zone's ID in spec.privateZone of the cluster's DNS object.")}
	terraformLink = &shape{releases{3, 16}, differs("The private zone's link is named after the cluster, and not after the virtual network.",
		"None for the cluster, which never refers to the link.")}
	currentLink = &shape{releases: releases{17, onward}}
	noZone      = &shape{difference: differs("No private zone in the cluster's resource group is linked to the masters' network.",
		"The nodes rely on other DNS to find api-int.")}
)

// The shapes of the security groups.
var (
	twoGuards = &shape{releases{oldest, 4}, differs("Masters and workers have a security group each, where later clusters have one.",
		"The cloud controller opens a Service's ports in the workers' group alone, so traffic that the load balancer sends to a master is dropped.",
		"Keep pods that need such traffic off the masters, or add their ports to the masters' group.")}
	oneGuard = &shape{releases: releases{5, onward}}
)

// The shapes of the load balancers.
var (
	apiBalancers = &shape{releases{oldest, 4}, differs("The API has load balancers of its own, ending in -internal-lb and -public-lb, apart from those of Services.",
		"An interface can join only one load balancer of each kind, so masters cannot serve Services. A master made with today's names would not serve the API.",
		"Before replacing a master, set internalLoadBalancer and publicLoadBalancer in its provider spec to these names.")}
	terraformBalancers = &shape{releases{5, 16}, differs("Each load balancer has one pool, named after the cluster, which the API shares with Services and outbound traffic.",
		"Low. Azure cannot rename a pool, and the operators work with either layout. "+checkScripts)}
	currentBalancers = &shape{releases: releases{17, onward}}
)

// The shapes of the network interfaces.
var (
	undashed = &shape{releases{oldest, 8}, differs("These masters' interfaces lack the dash before the number, so they are not named after their machines.",
		"The Machine API deletes an interface by its machine's name, so replacing such a master is likely to leave its interface behind.",
		replaceMasters, "Delete each old interface once its machine is gone.")}
	undashedOrphan = &shape{undashed.releases, orphaned}
	dashed         = &shape{releases: releases{9, onward}}
	dashedOrphan   = &shape{dashed.releases, orphaned}
	unpooled       = &shape{difference: differs("These masters are missing from a pool to which a load balancer sends the API's traffic.",
		"They get none of that traffic, and the API is down if the other masters are.",
		"Add each one's interface to the pool of every rule for port 6443.",
		"Check internalLoadBalancer and publicLoadBalancer in the masters' provider spec, so that later masters join.")}

	orphaned = differs("No machine uses these interfaces.", "Each holds an address, and keeps its subnet from being deleted.",
		"Check that no machine is being made or deleted.", "Delete them.")
)

// The shapes of the machines' images.
var (
	managedImage = &shape{releases{oldest, 11}, differs("These machines were made from a managed image of the release that installed the cluster.",
		"New machines start from that old system, which grows less likely to be able to join with each upgrade.",
		"Name a current marketplace image in each MachineSet, of a Hyper-V generation that its size can boot.",
		"Do the same in the masters' provider spec. Only new machines boot it; an active ControlPlaneMachineSet will make them.")}
	galleryImage     = &shape{releases: releases{12, 20}}
	marketplaceImage = &shape{releases: releases{21, onward}}
)

// The shapes of the machines' identities.
var (
	clusterIdentity = &shape{releases: releases{oldest, onward}}
	usersIdentity   = &shape{releases: releases{19, onward}}
)
