package cloud

import (
	"fmt"
	"strings"

	"slipway/internal/installconfig"
)

// Bootstrap is the role of the machine that starts the cluster.
const Bootstrap = "bootstrap"

// Placement says where a cluster's machines go. Every manifest that names a zone gets it from here.
type Placement struct {
	InfraID          string
	Masters, Workers Pool
	// NoMachineAPI leaves that API's objects out. Bootstrap would wait for ever to apply them to a cluster that lacks it.
	NoMachineAPI bool
}

// Place spreads a cluster's pools over the zones that were chosen for them.
func Place(infraID string, config *installconfig.Config, masterZones, workerZones []string) Placement {
	return Placement{
		InfraID: infraID, NoMachineAPI: !config.HasMachineAPI(),
		Masters: Pool{Replicas: config.Masters(), Zones: masterZones},
		Workers: Pool{Replicas: config.Workers(), Zones: workerZones},
	}
}

// Pool is a number of like machines, and the zones that they take in turn.
type Pool struct {
	Replicas int
	// Zones is never empty. A region without zones has one, named "".
	Zones []string
}

// Host is a machine that the installer makes itself.
type Host struct {
	Name string
	// Role is Bootstrap or installconfig.MasterPool.
	Role string
	Zone string
}

// BootstrapName is the name of a cluster's bootstrap machine.
func BootstrapName(infraID string) string { return infraID + "-" + Bootstrap }

// RoleOf goes by a live machine's name. A master that replaced another is called ID-master-xxxxx-N.
func RoleOf(infraID, name string) string {
	switch {
	case name == BootstrapName(infraID):
		return Bootstrap
	case strings.HasPrefix(name, infraID+"-"+installconfig.MasterPool):
		return installconfig.MasterPool
	default:
		return installconfig.WorkerPool
	}
}

// Hosts lists the bootstrap machine, which shares the first master's zone, and then the masters.
func (p Placement) Hosts() []Host {
	hosts := []Host{{Name: BootstrapName(p.InfraID), Role: Bootstrap, Zone: p.Masters.Zones[0]}}
	for i := range p.Masters.Replicas {
		hosts = append(hosts, Host{
			Name: fmt.Sprintf("%s-master-%d", p.InfraID, i), Role: installconfig.MasterPool, Zone: p.Masters.Zones[i%len(p.Masters.Zones)],
		})
	}
	return hosts
}

// share is how many of the pool's machines its zone number i gets.
func (p Pool) share(i int) int {
	return (p.Replicas + len(p.Zones) - 1 - i) / len(p.Zones)
}
