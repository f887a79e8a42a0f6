// Package install holds the workflows behind the commands.
package install

import (
	"context"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// State is what an install directory remembers besides its files.
type State struct {
	// Platform, Name and Domain say which cluster the rest belongs to.
	Platform installconfig.PlatformName `json:"platform"`
	Name     string                     `json:"name"`
	Domain   string                     `json:"domain"`
	// Stored holds the identity, the secrets and the facts.
	assets.Stored
	// Release is empty for a local cluster.
	Release ChosenRelease `json:"release,omitzero"`
	// BootImages is empty unless a cloud has needed them.
	BootImages StoredBootImages `json:"bootImages,omitzero"`
	// KeysMadeWithoutFIPS says that some of the keys were made outside FIPS 140 mode.
	KeysMadeWithoutFIPS bool `json:"keysMadeWithoutFIPS,omitempty"`
	// BootstrapDigest is that of the effective bootstrap.ign. It is empty until there is one.
	BootstrapDigest string `json:"bootstrapDigest,omitempty"`
	// SingleNode says that the config for a live ISO stands in for bootstrap.ign.
	SingleNode bool     `json:"singleNode,omitempty"`
	Progress   Progress `json:"progress"`
}

// exists is false of the zero value, which stands for a directory without our state.
func (s State) exists() bool { return s.InfraID != "" }

// reached is the furthest target that was made for this cluster.
func (s State) reached() assets.Target {
	switch {
	case s.SingleNode:
		return assets.SingleNode
	case s.BootstrapDigest != "":
		return assets.Ignition
	default:
		return assets.Manifests
	}
}

// cluster is what a platform needs to find the machines.
func (s State) cluster() platform.Cluster {
	return platform.Cluster{Identity: s.Identity, Facts: s.Facts, Metadata: s.Metadata}
}

// Progress records the phases that a cluster has reached.
type Progress struct {
	InfrastructureStarted bool `json:"infrastructureStarted,omitempty"`
	InfrastructureDone    bool `json:"infrastructureDone,omitempty"`
	BootstrapComplete     bool `json:"bootstrapComplete,omitempty"`
	BootstrapDestroyed    bool `json:"bootstrapDestroyed,omitempty"`
	InstallComplete       bool `json:"installComplete,omitempty"`
	Destroyed             bool `json:"destroyed,omitempty"`
	// Account is the cloud's, in which the infrastructure was started.
	Account string `json:"account,omitempty"`
}

// Live reports whether the cluster may have machines.
func (p Progress) Live() bool { return p.InfrastructureStarted && !p.Destroyed }

// Dir is an install directory that this process has locked.
type Dir = workdir.Dir[State]

// Open locks an install directory. command is how the process is named to others that want it.
func Open(ctx context.Context, path, command string) (*Dir, error) {
	return workdir.Open[State](ctx, path, command)
}
