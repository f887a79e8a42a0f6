package assets

import (
	"slipway/internal/graph"
	"slipway/internal/platform"
)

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

	early := graph.From("early certificates", config, in.earlyCertificates)
	s.certified = graph.From2("platform certificates", s.checked, early, in.platformCertificates)
	s.share = graph.From("platform bootstrap", s.certified, in.platformBootstrap)
	s.bootstrapIgn = graph.From2(IgnitionPath(Bootstrap), s.share, s.manifests, in.bootstrapIgnition)
	s.kubeconfig = graph.From(KubeconfigPath, s.share, in.kubeconfig)
	metadata := graph.From(MetadataPath, s.checked, in.metadata)

	s.targets = map[Target]graph.Task{
		Manifests: graph.All("create manifests", s.checked),
		Ignition:  graph.All("create ignition-configs", s.bootstrapIgn, s.kubeconfig, metadata),
	}
	s.targets[SingleNode] = s.targets[Ignition]
	return s
}

// DOT describes the graph that Build runs, in Graphviz's language.
func DOT() string {
	s := newSteps(Input{})
	return graph.DOT(s.targets[Manifests], s.targets[Ignition])
}
