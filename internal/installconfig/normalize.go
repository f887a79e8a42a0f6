package installconfig

import (
	"encoding/pem"
	"net/netip"
	"strings"
	"unicode"

	"slipway/internal/document"
)

// normalize gives one form to values that a file may write in several.
func (l *loader) normalize() {
	if _, convertible := matchCase(l.APIVersion, apiVersion, "v1beta3", "v1beta4"); convertible {
		l.APIVersion = apiVersion
	}
	l.PullSecret = strings.TrimSpace(l.PullSecret)
	for i := range l.Compute {
		l.Compute[i].Name, _ = matchCase(l.Compute[i].Name, WorkerPool)
	}
	if external := l.Platform.External; external != nil && external.CloudControllerManager == CloudControllerManagerNone {
		external.CloudControllerManager = ""
	}
	if inPlace := l.BootstrapInPlace; inPlace != nil {
		inPlace.InstallationDisk = strings.TrimSpace(inPlace.InstallationDisk)
	}
	if l.Proxy != nil {
		l.Proxy.normalize()
	}
	if l.Capabilities != nil {
		l.Capabilities.normalize(l.version)
	}
	l.foldNetworking()
	l.foldHostSubnetLengths()
	l.Networking.NetworkType, _ = matchCase(l.Networking.NetworkType, OVNKubernetes, Routed)
}

func (p *Proxy) normalize() {
	p.HTTPProxy, p.HTTPSProxy = strings.TrimSpace(p.HTTPProxy), strings.TrimSpace(p.HTTPSProxy)
	entries := strings.FieldsFunc(p.NoProxy, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	p.NoProxy = strings.ToLower(strings.Join(entries, ","))
}

// onlyPEM drops what surrounds a bundle's blocks. OpenShift's network operator
// refuses a bundle with anything after the last, even an empty line.
func onlyPEM(bundle string) string {
	var blocks []byte
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, pem.EncodeToMemory(block)...)
	}
	return string(blocks)
}

// foldNetworking moves the deprecated network fields to their successors.
func (l *loader) foldNetworking() {
	n := &l.Networking
	if l.standsIn("type", "networkType", n.NetworkType != "") {
		n.NetworkType = n.Type
	}
	if l.standsIn("machineCIDR", "machineNetwork[0].cidr", len(n.MachineNetwork) > 0) {
		n.MachineNetwork = []MachineNetworkEntry{{CIDR: n.MachineCIDR}}
	}
	if l.standsIn("serviceCIDR", "serviceNetwork[0]", len(n.ServiceNetwork) > 0) {
		n.ServiceNetwork = []netip.Prefix{n.ServiceCIDR}
	}
	if l.standsIn("clusterNetworks", "clusterNetwork", len(n.ClusterNetwork) > 0) {
		n.ClusterNetwork = n.ClusterNetworks
	}
	n.deprecatedNetworking = deprecatedNetworking{}
}

func (l *loader) foldHostSubnetLengths() {
	for i := range l.Networking.ClusterNetwork {
		entry, path := &l.Networking.ClusterNetwork[i], document.Index("clusterNetwork", i)
		if l.standsIn(path+".hostSubnetLength", path+".hostPrefix", entry.HostPrefix != 0) {
			entry.HostPrefix = entry.CIDR.Addr().BitLen() - entry.HostSubnetLength
		}
		entry.HostSubnetLength = 0
	}
}

// standsIn reports whether the file uses a deprecated field of networking in
// place of its successor. If so, findings will name the deprecated one.
func (l *loader) standsIn(deprecated, successor string, successorIsSet bool) bool {
	path := l.source.spelling("networking." + deprecated)
	if _, present := l.source.positions[path]; !present {
		return false
	}
	if successorIsSet {
		l.warn(path, "is ignored, because "+successor+" is set", "remove it")
		return false
	}
	l.source.older["networking."+successor] = path
	return true
}
