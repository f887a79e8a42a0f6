package manifests

import (
	"fmt"
	"net/url"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// Check finds the edits that contradict what they are derived from.
func (s *Settings) Check(infraID string) diag.List {
	network := findConfig(s.documents, "Network")
	return slices.Concat(
		checkNetwork(s.config, network, s.network), s.embedded.checkAgrees(s.config, network, s.network),
		s.checkProxy(), s.checkInfrastructure(infraID),
	)
}

func (s *Settings) checkProxy() diag.List {
	if s.proxy.Status == proxyStatus(s.config, s.proxy.Spec, s.network) {
		return nil
	}
	return diag.List{findConfig(s.documents, "Proxy").Warning("status",
		"is what nodes boot with, and does not follow from spec and the cluster's address ranges",
		"leave it to Slipway: edit only the spec of the generated manifest, or set proxy in "+installconfig.FileName)}
}

func (s *Settings) checkInfrastructure(infraID string) diag.List {
	var findings diag.List
	source := findConfig(s.documents, "Infrastructure")
	if want := s.capacity.topology(s.config); s.infrastructure.InfrastructureTopology != want {
		problem := fmt.Sprintf("stays as you wrote it, although %s", s.capacity)
		findings = append(findings, source.Warning(topologyField, problem, fmt.Sprintf("%s would suit that", want)))
	}
	if s.infrastructure.InfrastructureName != infraID {
		findings = append(findings, source.Warning("status.infrastructureName",
			"differs from infraID in metadata.json, which is "+infraID, "give resources that you create the name written here"))
	}
	checkHost := func(field, address, host string) {
		if parsed, err := url.Parse(address); err != nil || parsed.Hostname() != host {
			problem := fmt.Sprintf("does not name %s, which the certificates get from baseDomain at %s", host, s.config.Locate("baseDomain"))
			findings = append(findings, source.Error(field, problem, "undo the edit, and change the name or domain there"))
		}
	}
	checkHost("status.apiServerURL", s.infrastructure.APIServerURL, APIHost(s.config))
	checkHost("status.apiServerInternalURI", s.infrastructure.APIServerInternalURL, InternalAPIHost(s.config))
	return findings
}

// CheckCanFinish refuses a cluster that would never finish installing on the
// machines that it is created with. Where users bring the machines, they may bring more.
func CheckCanFinish(config *installconfig.Config, documents document.Set) error {
	settings, err := ReadSettings(config, documents)
	if err != nil {
		return err
	}
	switch nodes := settings.capacity; {
	case nodes.total() == 0:
		return diag.List{config.Fault("compute[0].replicas",
			"the installation could never finish: "+nodes.String(), "add a worker, or set controlPlane.schedulable to true")}
	case nodes.total() == 1 && settings.infrastructure.InfrastructureTopology == configv1.HighlyAvailableTopologyMode:
		return diag.List{findConfig(documents, "Infrastructure").Error(topologyField,
			"HighlyAvailable needs two nodes, but "+nodes.String(), "write SingleReplica, or add a worker")}
	default:
		return nil
	}
}
