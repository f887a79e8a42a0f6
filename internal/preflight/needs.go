// Package preflight knows the DNS records and load balancer ports that a cluster
// on the user's own machines needs, and checks them from this machine.
package preflight

import (
	"net/netip"

	"slipway/internal/bootstrap"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// Needs is what must be in place before the machines boot.
type Needs struct {
	// Domain is the cluster's.
	Domain          string
	MachineNetworks []netip.Prefix
	Records         []Record
	// SingleNode says that the records may point at the node itself, which is not up yet.
	SingleNode bool
}

// Record is a DNS name, and the ports that must be open at its addresses.
type Record struct {
	// Name may be a wildcard.
	Name    string
	Purpose string
	// Internal says that only the nodes use it.
	Internal bool
	Ports    []Port
}

// Port is one that a load balancer passes on, as plain TCP, to the same port of some machines.
type Port struct {
	Number   uint16
	Machines string
}

// NeedsOf returns what a cluster on platform none or external needs.
func NeedsOf(config *installconfig.Config) Needs {
	controlPlane, routers := "the bootstrap machine and the masters", routersOf(config)
	if config.BootstrapInPlace != nil && config.Masters() == 1 {
		controlPlane = "the master"
	}
	needs := Needs{
		Domain:     config.Domain(),
		SingleNode: config.Masters() == 1,
		Records: []Record{
			{Name: manifests.APIHost(config), Purpose: "the API, for clients", Ports: []Port{{manifests.APIPort, controlPlane}}},
			{
				Name: manifests.InternalAPIHost(config), Purpose: "the API and Ignition, for nodes", Internal: true,
				Ports: []Port{{manifests.APIPort, controlPlane}, {bootstrap.ConfigServerPort, controlPlane}},
			},
			{Name: "*.apps." + config.Domain(), Purpose: "routes, the console and login", Ports: []Port{{80, routers}, {443, routers}}},
		},
	}
	for _, network := range config.Networking.MachineNetwork {
		needs.MachineNetworks = append(needs.MachineNetworks, network.CIDR)
	}
	return needs
}

// routersOf says which machines run the routers. A count of no workers does not settle
// that: OpenShift's guide asks for it even of those who go on to add workers by hand.
func routersOf(config *installconfig.Config) string {
	schedulable := config.ControlPlane.Schedulable
	switch {
	case config.Masters() == 1 && config.Platform.None != nil:
		return "the master"
	case config.Workers() > 0 || schedulable != nil && !*schedulable:
		return "the workers"
	default:
		return "the workers that you add, and the masters if they stay schedulable"
	}
}
