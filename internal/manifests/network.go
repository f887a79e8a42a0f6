package manifests

import (
	"fmt"
	"net/netip"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// Network is the plugin and the ranges that a Network manifest sets.
type Network struct {
	NetworkType    string                              `json:"networkType"`
	ClusterNetwork []installconfig.ClusterNetworkEntry `json:"clusterNetwork"`
	ServiceNetwork []netip.Prefix                      `json:"serviceNetwork"`
}

// APIServiceIP is the address of the Service "kubernetes".
func (n Network) APIServiceIP() netip.Addr { return n.ServiceNetwork[0].Masked().Addr().Next() }

// addressRange is a range and the field that sets it.
type addressRange struct {
	field  string
	prefix netip.Prefix
}

func (n Network) ranges() []addressRange {
	var ranges []addressRange
	for i, entry := range n.ClusterNetwork {
		ranges = append(ranges, addressRange{document.Index("spec.clusterNetwork", i) + ".cidr", entry.CIDR})
	}
	for i, prefix := range n.ServiceNetwork {
		ranges = append(ranges, addressRange{document.Index("spec.serviceNetwork", i), prefix})
	}
	return ranges
}

func networkOf(networking installconfig.Networking) Network {
	return Network{networking.NetworkType, networking.ClusterNetwork, networking.ServiceNetwork}
}

func network(config *installconfig.Config) Manifest {
	spec := configv1.NetworkSpec{
		NetworkType: config.Networking.NetworkType,
		// An empty policy, unlike none, refuses every external IP that a Service asks for.
		ExternalIP: &configv1.ExternalIPConfig{Policy: &configv1.ExternalIPPolicy{}},
	}
	for _, entry := range config.Networking.ClusterNetwork {
		spec.ClusterNetwork = append(spec.ClusterNetwork, configv1.ClusterNetworkEntry{CIDR: entry.CIDR.String(), HostPrefix: uint32(entry.HostPrefix)})
	}
	for _, prefix := range config.Networking.ServiceNetwork {
		spec.ServiceNetwork = append(spec.ServiceNetwork, prefix.String())
	}
	return Manifest{Path: NetworkPath, Required: true, Object: &configv1.Network{TypeMeta: configType("Network"), ObjectMeta: singleton, Spec: spec}}
}

// networkOperator moves OVNKubernetes' join subnet. The operator fills in the rest of its object from the Network manifest.
func networkOperator(config *installconfig.Config) []Manifest {
	subnet, ok := config.Networking.JoinSubnet()
	if !ok {
		return nil
	}
	return []Manifest{{Path: "manifests/cluster-network-03-config.yml", Object: &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "operator.openshift.io/v1",
		"kind":       "Network",
		"metadata":   map[string]any{"name": singleton.Name},
		"spec": map[string]any{
			"managementState": "Managed",
			"defaultNetwork": map[string]any{
				"type":                installconfig.OVNKubernetes,
				"ovnKubernetesConfig": map[string]any{"ipv4": map[string]any{"internalJoinSubnet": subnet.String()}},
			},
		},
	}}}}
}

// EffectiveNetwork reads the Network manifest. Without an error, it has at least one range of each sort.
func EffectiveNetwork(documents document.Set) (Network, error) {
	var object struct {
		Spec Network `json:"spec"`
	}
	source, err := decodeRequired(documents, "Network", NetworkPath, &object)
	if err != nil {
		return Network{}, err
	}
	var findings diag.List
	if len(object.Spec.ClusterNetwork) == 0 {
		findings = append(findings, source.Error("spec.clusterNetwork", "is empty", "give pods a range"))
	}
	if len(object.Spec.ServiceNetwork) == 0 {
		findings = append(findings, source.Error("spec.serviceNetwork", "is empty", "give Services a range"))
	}
	for _, r := range object.Spec.ranges() {
		if !r.prefix.IsValid() {
			findings = append(findings, source.Error(r.field, "is missing", "write a range such as 10.128.0.0/14"))
		}
	}
	return object.Spec, findings.Err()
}

// checkOverlaps finds the ranges of a Network manifest that overlap each other or the machines'.
func checkOverlaps(source *document.Object, network Network, embedded embeddedNetworking) diag.List {
	var findings diag.List
	ranges := network.ranges()
	for i, r := range ranges {
		overlap := func(other netip.Prefix, where string) {
			if r.prefix.Overlaps(other) {
				problem := fmt.Sprintf("%s overlaps %s, %s", r.prefix, other, where)
				findings = append(findings, source.Error(r.field, problem, "move one of them"))
			}
		}
		for _, earlier := range ranges[:i] {
			overlap(earlier.prefix, "which is "+earlier.field)
		}
		for _, machines := range embedded.MachineNetwork {
			overlap(machines.CIDR, "the machine network in "+embedded.source.Position.File)
		}
	}
	return findings
}
