package manifests

import (
	"errors"
	"fmt"
	"reflect"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// Derived holds the values that we write into one manifest but that follow from what the user left in others.
type Derived struct {
	InfrastructureTopology configv1.TopologyMode `json:"infrastructureTopology"`
	Proxy                  configv1.ProxyStatus  `json:"proxy"`
	// Network goes into the embedded install-config.
	Network Network `json:"network"`
}

// Starting returns the derived values that the install-config alone gives.
func Starting(config *installconfig.Config) Derived {
	network := networkOf(config.Networking)
	return Derived{
		InfrastructureTopology: startingTopology(config),
		Proxy:                  proxyStatus(config, proxySpec(config), network),
		Network:                network,
	}
}

// Equal reports whether both give the same manifests.
func (d Derived) Equal(other Derived) bool { return reflect.DeepEqual(d, other) }

// Settings is what the effective documents say on the matters that derived values follow.
type Settings struct {
	config         *installconfig.Config
	documents      document.Set
	capacity       capacity
	infrastructure configv1.InfrastructureStatus
	proxy          configv1.Proxy
	network        Network
	embedded       embeddedNetworking
}

// ReadSettings reads the effective documents.
func ReadSettings(config *installconfig.Config, documents document.Set) (*Settings, error) {
	s := &Settings{config: config, documents: documents}
	var infrastructure configv1.Infrastructure
	var errs [5]error
	s.capacity, errs[0] = readCapacity(config, documents)
	s.network, errs[1] = EffectiveNetwork(documents)
	s.embedded, errs[2] = readEmbeddedNetworking(documents)
	_, errs[3] = decodeRequired(documents, "Proxy", ProxyPath, &s.proxy)
	_, errs[4] = decodeRequired(documents, "Infrastructure", InfrastructurePath, &infrastructure)
	s.infrastructure = infrastructure.Status
	return s, errors.Join(errs[:]...)
}

// Derive returns the values that follow from the settings. last is what the documents were generated with.
func (s *Settings) Derive(last Derived) Derived {
	derived := Derived{
		InfrastructureTopology: s.capacity.topology(s.config),
		Proxy:                  proxyStatus(s.config, s.proxy.Spec, s.network),
		Network:                s.network,
	}
	// A topology that the user typed is an edit only while it differs from ours, so ours holds still.
	if s.infrastructure.InfrastructureTopology != last.InfrastructureTopology {
		derived.InfrastructureTopology = last.InfrastructureTopology
	}
	return derived
}

// Changes tells, a sentence each, which derived values differ from before, and why.
func (s *Settings) Changes(before *Settings) []string {
	var changes []string
	if topology := s.infrastructure.InfrastructureTopology; topology != before.infrastructure.InfrastructureTopology {
		changes = append(changes, fmt.Sprintf("infrastructureTopology in %s is now %s, because %s.", s.file("Infrastructure"), topology, s.capacity))
	}
	if !networkOf(s.embedded.Networking).equal(networkOf(before.embedded.Networking)) {
		changes = append(changes, fmt.Sprintf("The install-config in %s now has the network of %s.", s.embedded.source.Position.File, s.file("Network")))
	}
	if s.proxy.Status != before.proxy.Status {
		changes = append(changes, fmt.Sprintf("The status in %s now follows its spec and the cluster's address ranges.", s.file("Proxy")))
	}
	return changes
}

func (s *Settings) file(kind string) string { return findConfig(s.documents, kind).Position.File }
