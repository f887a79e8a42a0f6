package installconfig

import (
	"cmp"
	"net/netip"

	"slipway/internal/document"
)

const apiVersion = "v1"

// platformDefaults are the defaults that depend on the platform.
type platformDefaults struct {
	workers        int
	architecture   Architecture
	networkType    string
	machineNetwork string
}

// Defaults returns the pools and networks of a file that names only its platform.
func Defaults(platform PlatformName) *Config {
	l := newLoader(Options{})
	if platform == PlatformLocal {
		l.Platform.Local = &Local{}
	}
	l.setDefaults()
	return l.Config
}

func (l *loader) setDefaults() {
	d := platformDefaults{workers: 3, architecture: AMD64, networkType: OVNKubernetes, machineNetwork: "10.0.0.0/16"}
	if l.Platform.Local != nil {
		d = platformDefaults{workers: 2, architecture: l.opts.HostArchitecture, networkType: Routed, machineNetwork: "10.213.0.0/22"}
	}
	l.Publish = cmp.Or(l.Publish, PublishExternal)
	l.AdditionalTrustBundlePolicy = cmp.Or(l.AdditionalTrustBundlePolicy, TrustProxyOnly)
	if l.Capabilities != nil {
		l.Capabilities.BaselineCapabilitySet = cmp.Or(l.Capabilities.BaselineCapabilitySet, currentCapabilities)
	}
	l.setPoolDefaults(d)
	l.Networking.setDefaults(d)
}

func (l *loader) setPoolDefaults(d platformDefaults) {
	complete := func(pool *MachinePool, path string, replicas int) {
		pool.Hyperthreading = cmp.Or(pool.Hyperthreading, Enabled)
		pool.Architecture = cmp.Or(pool.Architecture, l.ControlPlane.Architecture, d.architecture)
		if !l.isSet(path + ".replicas") {
			pool.Replicas = replicas
		}
	}
	// As in openshift-install, these two pools get their role's name whatever the file says.
	l.ControlPlane.Name = MasterPool
	complete(&l.ControlPlane.MachinePool, "controlPlane", 3)
	if l.Arbiter != nil {
		l.Arbiter.Name = ArbiterPool
		complete(l.Arbiter, "arbiter", 1)
	}
	if len(l.Compute) == 0 {
		l.Compute = []MachinePool{{}}
	}
	for i := range l.Compute {
		l.Compute[i].Name = cmp.Or(l.Compute[i].Name, WorkerPool)
		complete(&l.Compute[i], document.Index("compute", i), d.workers)
	}
}

func (n *Networking) setDefaults(d platformDefaults) {
	n.NetworkType = cmp.Or(n.NetworkType, d.networkType)
	if len(n.MachineNetwork) == 0 {
		n.MachineNetwork = []MachineNetworkEntry{{CIDR: netip.MustParsePrefix(d.machineNetwork)}}
	}
	if len(n.ClusterNetwork) == 0 {
		n.ClusterNetwork = []ClusterNetworkEntry{{CIDR: netip.MustParsePrefix("10.128.0.0/14"), HostPrefix: 23}}
	}
	if len(n.ServiceNetwork) == 0 {
		n.ServiceNetwork = []netip.Prefix{netip.MustParsePrefix("172.30.0.0/16")}
	}
}
