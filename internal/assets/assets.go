// Package assets makes a cluster's files, from the install-config to Ignition.
// It merges them into a plan for the install directory and writes nothing itself.
package assets

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"slipway/internal/diag"
	"slipway/internal/graph"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/release"
	"slipway/internal/workdir"
)

// Target is how far to go.
type Target int

// The targets. The later two include Manifests.
const (
	Manifests Target = iota
	Ignition
	// SingleNode is Ignition for a master that installs itself from a live ISO.
	SingleNode
)

// String is the target's name on the command line.
func (t Target) String() string {
	return [...]string{"manifests", "ignition-configs", "single-node-ignition-config"}[t]
}

// Stored is what one run hands to the next, so that the same inputs give the same files.
type Stored struct {
	platform.Identity
	Secrets Secrets `json:"secrets"`
	// Facts is what the platform discovered.
	Facts json.RawMessage `json:"facts,omitempty"`
	// Metadata is a cloud's section of metadata.json, kept since people move that file away.
	Metadata json.RawMessage `json:"metadata,omitempty"`
	// Derived is what the manifests were last generated with.
	Derived manifests.Derived `json:"derived"`
	// PointerEdits holds a digest of each pool's pointer config, if the user has edited it.
	PointerEdits map[string]string `json:"pointerEdits,omitempty"`
	// IngressCA holds the certificates that the running cluster added to the kubeconfig's trust.
	IngressCA []byte `json:"ingressCA,omitempty"`
	// Receipt lets a run with nothing to do find that out quickly.
	Receipt *Receipt `json:"receipt,omitempty"`
}

// Secrets are made once for a cluster, when a target first needs them.
type Secrets struct {
	PKI       pki.Set   `json:"pki"`
	Kubeadmin Kubeadmin `json:"kubeadmin"`
}

// Input is all that a run depends on.
type Input struct {
	Target    Target
	Config    *installconfig.Config
	Platform  platform.Platform
	Release   release.Release
	Installer manifests.Installer
	// TokenKey is the user's file at platform.TokenKeyPath, or nil.
	TokenKey []byte
	// Offline and BootImages are passed on to the platform's Discover.
	Offline    bool
	BootImages func(context.Context) ([]byte, error) `json:"-"`
	// Stored comes from the last run, or from New.
	Stored Stored
	// Now is when new certificates become valid.
	Now  time.Time
	Plan *workdir.Plan
	// Review adds what it finds in the effective manifests to the findings of the other checks.
	Review func(files []workdir.Manifest, others diag.List) diag.List `json:"-"`

	merged *recorder
}

// Output is the effective assets: what the directory holds once the plan is committed.
type Output struct {
	Cluster platform.Cluster
	Stored  Stored
	// Ignition holds the .ign files by role: Bootstrap, and each pool's name.
	// It and Kubeconfig are empty for the target Manifests.
	Ignition   map[string][]byte
	Kubeconfig []byte
	// Changes tells, a sentence each, what followed from the user's edits.
	Changes  []string
	Warnings diag.List
}

// Build merges the target's assets into the plan. Conflicts do not stop it: they are among the plan's findings.
func Build(ctx context.Context, in Input) (*Output, error) {
	in.merged = &recorder{files: map[string][]byte{}}
	s := newSteps(in)
	if err := graph.Run(ctx, s.targets[in.Target]); err != nil {
		return nil, err
	}
	if err := in.Plan.RetireOthers(); err != nil {
		return nil, err
	}
	kubeadmin, pointers, manifests := s.kubeadmin.Result(), s.pointers.Result(), s.manifests.Result()
	out := &Output{
		Cluster:  s.checked.Result().Cluster,
		Changes:  slices.Concat(manifests.changes, pointers.changes, kubeadmin.changes),
		Warnings: s.checked.Result().warnings,
	}
	if in.Target != Manifests {
		out.Cluster, out.Kubeconfig = s.certified.Result(), s.kubeconfig.Result()
		out.Ignition = pointers.files
		out.Ignition[Bootstrap] = s.bootstrapIgn.Result()
	}
	out.Stored = Stored{
		Identity:     out.Cluster.Identity,
		Secrets:      Secrets{PKI: out.Cluster.PKI, Kubeadmin: kubeadmin.Kubeadmin},
		Facts:        out.Cluster.Facts,
		Metadata:     out.Cluster.Metadata,
		Derived:      manifests.derived,
		PointerEdits: pointers.edits,
		IngressCA:    in.Stored.IngressCA,
	}
	out.Stored.Receipt = in.receipt(out, manifests.Files)
	return out, nil
}
