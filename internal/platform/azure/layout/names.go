// Package layout is the one table of the names and tags that a cluster has on Azure.
// A change here, or in the shape of a resource, calls for a new version in Architecture.
package layout

import (
	"strings"

	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
)

// Architecture gives the version of each component's layout.
func Architecture() platform.Architecture {
	return platform.Architecture{
		cloud.Network: 1, cloud.SecurityGroups: 1, cloud.LoadBalancers: 1, cloud.NICs: 1, cloud.Image: 1, cloud.Identity: 1,
	}
}

// The ports that the load balancers pass on.
const (
	SSHPort          = 22
	APIPort          = 6443
	ConfigServerPort = 22623
)

// The names that are the same in every cluster.
const (
	APISecurityRule   = "apiserver_in"
	InternalAPIRule   = "LBRuleHTTPS"
	InternalAPIProbe  = "HTTPSProbe"
	ConfigServerRule  = "sint-v4"
	ConfigServerProbe = "sint-probe"
	APIFrontend       = "public-lb-ip-v4"
	APIRule           = "api-v4"
	APIProbe          = "api-probe"
	OutboundRule      = "OutboundNATAllProtocols"
	IPConfiguration   = "pipConfig"
	IgnitionContainer = "ignition"
	IgnitionBlob      = "bootstrap.ign"
	DiskContainer     = "vhd"
	DiskBlob          = "rhcos.vhd"
)

// MaxMachineName is Azure's limit for a Linux machine. Within it, each name that derives from a machine's is within its own limit.
const MaxMachineName = 64

// Names holds what is named after a cluster's infra ID.
type Names struct {
	InfraID string

	Group, Identity, AvailabilitySet, StorageAccount string

	VNet, MasterSubnet, WorkerSubnet, RouteTable, NATGateway string
	SecurityGroup                                            string
	// SSHRule is both a security rule and a NAT rule.
	SSHRule string

	InternalLB, InternalFrontend, InternalPool string
	PublicLB, APIPool, APIAddress              string
	OutboundFrontend, OutboundPool             string
	OutboundAddress                            string

	// Image and ImageGen2 are the gallery's definitions for the two Hyper-V generations.
	Gallery, Image, ImageGen2 string
}

// For returns a cluster's names. Operators expect most of them, so they are openshift-install's.
func For(id string) Names {
	letters := strings.ReplaceAll(id, "-", "")
	return Names{
		InfraID: id,

		Group:           id + "-rg",
		Identity:        id + "-identity",
		AvailabilitySet: id + "_control-plane-as",
		StorageAccount:  letters[:min(len(letters), 22)] + "sa",

		VNet:          id + "-vnet",
		MasterSubnet:  id + "-master-subnet",
		WorkerSubnet:  id + "-worker-subnet",
		RouteTable:    id + "-node-routetable",
		NATGateway:    id + "-node-natgw-1",
		SecurityGroup: id + "-nsg",
		SSHRule:       id + "_ssh_in",

		InternalLB:       id + "-internal",
		InternalFrontend: id + "-internal-frontEnd",
		InternalPool:     id + "-internal",
		PublicLB:         id,
		APIPool:          id,
		APIAddress:       id + "-pip-v4",
		OutboundFrontend: id + "-frontEnd",
		OutboundPool:     id + "-outbound-lb-outboundBackendPool",
		OutboundAddress:  "pip-" + id + "-controlplane-outbound",

		Gallery:   "gallery_" + strings.ReplaceAll(id, "-", "_"),
		Image:     id,
		ImageGen2: id + "-gen2",
	}
}

// MachineSet names the workers of a zone, which is empty in a region without zones.
func (n Names) MachineSet(region, zone string) string { return n.InfraID + "-worker-" + region + zone }

// NIC names a machine's network interface. The Machine API deletes it by this name.
func NIC(machine string) string { return machine + "-nic" }

// OSDisk names a machine's first disk. The Machine API deletes it by this name.
func OSDisk(machine string) string { return DataDisk(machine, "OSDisk") }

// DataDisk names one of a machine's further disks.
func DataDisk(machine, suffix string) string { return machine + "_" + suffix }

// NATAddress names a NAT gateway's public address.
func NATAddress(gateway string) string { return "pip-" + gateway }

// ZoneLink names the link from the private zone to a virtual network.
func ZoneLink(vnet string) string { return vnet + "-link" }

// ImageVersion turns a CoreOS release, such as 418.94.202410090804-0, into the three 32-bit numbers that a gallery takes.
func ImageVersion(release string) string {
	numbers := append(strings.FieldsFunc(release, func(r rune) bool { return r < '0' || r > '9' }), "0", "0", "0")[:3]
	for i, number := range numbers {
		numbers[i] = number[:min(len(number), len("20060102"))]
	}
	return strings.Join(numbers, ".")
}
