package manifests

import (
	"net/netip"
	"reflect"
	"strings"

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

func (n Network) equal(other Network) bool { return reflect.DeepEqual(n, other) }

// within returns the networking with this plugin and these ranges in place of its own.
func (n Network) within(networking installconfig.Networking) installconfig.Networking {
	networking.NetworkType, networking.ClusterNetwork, networking.ServiceNetwork = n.NetworkType, n.ClusterNetwork, n.ServiceNetwork
	return networking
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

// networkOperator sets OVNKubernetes' join subnet and MTU. The operator fills in the rest of its object from the Network manifest.
func networkOperator(config *installconfig.Config) []Manifest {
	settings := map[string]any{}
	if subnet, moved := config.Networking.JoinSubnet(); moved {
		settings["ipv4"] = map[string]any{"internalJoinSubnet": subnet.String()}
	}
	if mtu := config.Networking.ClusterNetworkMTU; mtu != 0 {
		settings["mtu"] = int64(mtu)
	}
	if len(settings) == 0 {
		return nil
	}
	return []Manifest{{Path: "manifests/cluster-network-03-config.yml", Object: &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "operator.openshift.io/v1",
		"kind":       "Network",
		"metadata":   map[string]any{"name": singleton.Name},
		"spec": map[string]any{
			"managementState": "Managed",
			"defaultNetwork":  map[string]any{"type": installconfig.OVNKubernetes, "ovnKubernetesConfig": settings},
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
	if len(object.Spec.ClusterNetwork) == 0 || len(object.Spec.ServiceNetwork) == 0 {
		return Network{}, diag.List{source.Error("spec", "lacks a range for pods or for Services", "give both clusterNetwork and serviceNetwork")}
	}
	return object.Spec, nil
}

// checkNetwork holds an edited Network manifest to the install-config's rules.
func checkNetwork(config *installconfig.Config, source *document.Object, network Network) diag.List {
	if network.equal(networkOf(config.Networking)) {
		return nil
	}
	var findings diag.List
	for _, found := range config.CheckNetworking(network.within(config.Networking)) {
		found.Field, found.Position = locateNetworking(config, source, found.Field)
		if found.Overlaps != "" {
			_, other := locateNetworking(config, source, found.Overlaps)
			found.Problem += ", from " + other.String()
		}
		findings = append(findings, found.Finding)
	}
	return findings
}

// locateNetworking finds a field of the effective networking in the file that sets it.
func locateNetworking(config *installconfig.Config, source *document.Object, field string) (string, diag.Position) {
	switch name, _, _ := strings.Cut(field, "["); name {
	case "networkType", "clusterNetwork", "serviceNetwork":
		return "spec." + field, source.Locate("spec." + field)
	default:
		return "networking." + field, config.Locate("networking." + field)
	}
}
