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

// The targets. Each includes the one before it.
const (
	Manifests Target = iota
	Ignition
)

// Stored is what one run hands to the next, so that the same inputs give the same files.
type Stored struct {
	platform.Identity
	Secrets Secrets `json:"secrets"`
	// Facts is what the platform discovered.
	Facts json.RawMessage `json:"facts,omitempty"`
	// Derived is what the manifests were last generated with.
	Derived manifests.Derived `json:"derived"`
	// PointerEdits holds a digest of each pool's pointer config, if the user has edited it.
	PointerEdits map[string]string `json:"pointerEdits,omitempty"`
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
	// Stored comes from the last run, or from New.
	Stored Stored
	// Now is when new certificates become valid.
	Now  time.Time
	Plan *workdir.Plan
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

// steps is the graph of assets, with the steps whose results leave it.
type steps struct {
	kubeadmin    *graph.Step[login]
	pointers     *graph.Step[pointers]
	manifests    *graph.Step[effectiveManifests]
	checked      *graph.Step[checkedCluster]
	certified    *graph.Step[platform.Cluster]
	share        *graph.Step[platform.Bootstrap]
	bootstrapIgn *graph.Step[[]byte]
	kubeconfig   *graph.Step[[]byte]
	targets      map[Target]graph.Task
}

func newSteps(in Input) steps {
	var s steps
	config := graph.New("install-config", in.cluster)
	discovered := graph.From("platform facts", config, in.discover)
	shared := graph.From("shared certificates", discovered, in.sharedCertificates)
	s.kubeadmin = graph.New("kubeadmin password", in.kubeadmin)
	s.pointers = graph.From("pointer configs", shared, in.pointers)
	s.manifests = graph.From3("manifests", shared, s.kubeadmin, s.pointers, in.manifests)
	s.checked = graph.From2("checks", shared, s.manifests, in.check)

	s.certified = graph.From("platform certificates", s.checked, in.platformCertificates)
	s.share = graph.From("platform bootstrap", s.certified, in.platformBootstrap)
	s.bootstrapIgn = graph.From2(IgnitionPath(Bootstrap), s.share, s.manifests, in.bootstrapIgnition)
	s.kubeconfig = graph.From(KubeconfigPath, s.share, in.kubeconfig)
	metadata := graph.From(MetadataPath, s.checked, in.metadata)

	s.targets = map[Target]graph.Task{
		Manifests: graph.All("create manifests", s.checked),
		Ignition:  graph.All("create ignition-configs", s.bootstrapIgn, s.kubeconfig, metadata),
	}
	return s
}

// DOT describes the graph that Build runs, in Graphviz's language.
func DOT() string {
	s := newSteps(Input{})
	return graph.DOT(s.targets[Manifests], s.targets[Ignition])
}

// Build merges the target's assets into the plan. Conflicts do not stop it: they are among the plan's findings.
func Build(ctx context.Context, in Input) (*Output, error) {
	s := newSteps(in)
	if err := graph.Run(ctx, s.targets[in.Target]); err != nil {
		return nil, err
	}
	kubeadmin, pointers, manifests := s.kubeadmin.Result(), s.pointers.Result(), s.manifests.Result()
	out := &Output{
		Cluster:  s.checked.Result().Cluster,
		Changes:  slices.Concat(manifests.changes, pointers.changes, kubeadmin.changes),
		Warnings: s.checked.Result().warnings,
	}
	if in.Target == Ignition {
		out.Cluster, out.Kubeconfig = s.certified.Result(), s.kubeconfig.Result()
		out.Ignition = pointers.files
		out.Ignition[Bootstrap] = s.bootstrapIgn.Result()
		if warning := s.share.Result().Warning; warning != "" {
			out.Warnings = append(out.Warnings, diag.Finding{Severity: diag.Warning, Problem: warning})
		}
	}
	out.Stored = Stored{
		Identity:     out.Cluster.Identity,
		Secrets:      Secrets{PKI: out.Cluster.PKI, Kubeadmin: kubeadmin.Kubeadmin},
		Facts:        out.Cluster.Facts,
		Derived:      manifests.derived,
		PointerEdits: pointers.edits,
	}
	return out, nil
}
