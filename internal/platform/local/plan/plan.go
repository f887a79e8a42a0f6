// Package plan decides the names and addresses of a local cluster. The host,
// the hub and the bootstrap node all work from the same Plan.
package plan

import (
	"encoding/binary"
	"fmt"
	"net/netip"

	"slipway/internal/bootstrap"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// Ports that the hub serves on the gateway address, and nodes on their own.
const (
	APIPort          = manifests.APIPort
	ConfigServerPort = bootstrap.ConfigServerPort
)

// Offsets into the machine network.
const (
	gatewayOffset   = 1
	bootstrapOffset = 9
	masterOffset    = 10
	workerOffset    = installconfig.LocalFirstWorkerOffset
)

// Plan is the shape of a cluster.
type Plan struct {
	Name     string       `json:"name"`
	InfraID  string       `json:"infraID"`
	Domain   string       `json:"domain"`
	Masters  int          `json:"masters"`
	Workers  int          `json:"workers"`
	Machines netip.Prefix `json:"machineNetwork"`
	Pods     netip.Prefix `json:"clusterNetwork"`
	// HostPrefix is the length of each node's share of Pods.
	HostPrefix int          `json:"hostPrefix"`
	Services   netip.Prefix `json:"serviceNetwork"`
	// Isolated cuts all traffic to the outside.
	Isolated bool `json:"isolated"`
}

// String tells what the user chose of the plan, in the install-config's words.
func (p Plan) String() string {
	return fmt.Sprintf("%d masters, %d workers, machineNetwork %s, clusterNetwork %s with hostPrefix %d, serviceNetwork %s and isolated: %t",
		p.Masters, p.Workers, p.Machines, p.Pods, p.HostPrefix, p.Services, p.Isolated)
}

// CanBecome reports whether a cluster can be given another plan, which is so only for more workers.
func (p Plan) CanBecome(other Plan) bool {
	p.Workers = max(p.Workers, other.Workers)
	return p == other
}

// Role is what a node is for. Those of masters and workers name their pools.
type Role string

// The roles.
const (
	Bootstrap Role = "bootstrap"
	Master    Role = "master"
	Worker    Role = "worker"
)

// Pools are the roles whose nodes the config server provisions.
var Pools = []Role{Master, Worker}

// Node is one machine.
type Node struct {
	Name    string
	Role    Role
	Address netip.Addr
	// Pods is the node's share of the cluster network. The bootstrap node has none.
	Pods netip.Prefix
}

// BootstrapNode is the machine that brings up the others.
func (p Plan) BootstrapNode() Node {
	return Node{Name: string(Bootstrap), Role: Bootstrap, Address: nth(p.Machines, bootstrapOffset)}
}

// MasterNodes run the control plane.
func (p Plan) MasterNodes() []Node { return p.pool(Master, p.Masters, masterOffset, 0) }

// Members are the nodes that join the cluster: the masters, then the workers.
func (p Plan) Members() []Node {
	return append(p.MasterNodes(), p.pool(Worker, p.Workers, workerOffset, installconfig.LocalMasterSubnets)...)
}

// Nodes are the bootstrap node and the members.
func (p Plan) Nodes() []Node { return append([]Node{p.BootstrapNode()}, p.Members()...) }

// Node finds a node by its name.
func (p Plan) Node(name string) (Node, bool) {
	for _, node := range p.Nodes() {
		if node.Name == name {
			return node, true
		}
	}
	return Node{}, false
}

func (p Plan) pool(role Role, count, firstAddress, firstSubnet int) []Node {
	nodes := make([]Node, count)
	for i := range nodes {
		nodes[i] = Node{
			Name:    fmt.Sprintf("%s-%d", role, i),
			Role:    role,
			Address: nth(p.Machines, firstAddress+i),
			Pods:    netip.PrefixFrom(nth(p.Pods, (firstSubnet+i)<<(32-p.HostPrefix)), p.HostPrefix),
		}
	}
	return nodes
}

// Gateway is the hub's address: the nodes' router, name server and load balancer.
func (p Plan) Gateway() netip.Addr { return nth(p.Machines, gatewayOffset) }

// APIService is the address of the kubernetes Service.
func (p Plan) APIService() netip.Addr { return nth(p.Services, 1) }

// DNSService is the address of the cluster's DNS Service.
func (p Plan) DNSService() netip.Addr { return nth(p.Services, 10) }

// APIHost is the name by which users know the API.
func (p Plan) APIHost() string { return "api." + p.Domain }

// InternalAPIHost is the name by which nodes know the API and the config server.
func (p Plan) InternalAPIHost() string { return "api-int." + p.Domain }

// InternalAPI is the API's URL for nodes.
func (p Plan) InternalAPI() string { return manifests.APIURL(p.InternalAPIHost()) }

// Internal lists the destinations that never leave the cluster's network.
func (p Plan) Internal() []netip.Prefix {
	return []netip.Prefix{p.Machines, p.Pods, p.Services, netip.MustParsePrefix("169.254.0.0/16")}
}

func nth(network netip.Prefix, offset int) netip.Addr {
	address := network.Masked().Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+uint32(offset))
	return netip.AddrFrom4(address)
}
