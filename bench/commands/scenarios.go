package main

import "cmp"

// A scenario is a command to time, and the directory to run it in.
type scenario struct {
	command string
	site    *site
	// writes is a file that must exist afterwards. A command that writes gets a new copy of the site each time.
	writes string
	// prints is text that the output must hold.
	prints string
	// destroys gives each run a new cluster, of which nothing may be left.
	destroys bool
	// oursAlone is true where openshift-install has no such command.
	oursAlone bool
}

func (s scenario) name() string {
	if s.site == nil {
		return s.command
	}
	return s.command + ": " + s.site.name
}

func (s scenario) where() *site { return cmp.Or(s.site, empty) }

const (
	createManifests = "create manifests"
	createIgnition  = "create ignition-configs"
	destroyCluster  = "destroy cluster"
	clusterConfig   = "manifests/cluster-config.yaml"
	bootstrapIgn    = "bootstrap.ign"
)

var firstIgnition = scenario{command: createIgnition, site: small, writes: bootstrapIgn}

var scenarios = []scenario{
	{command: "version", prints: "release"},
	{command: "explain installconfig.networking", prints: "clusterNetwork"},
	{command: "graph", prints: "digraph"},
	{command: "completion bash", prints: "complete"},
	{command: "create install-config", site: small, writes: "install-config.yaml"},
	{command: "create install-config", site: large, writes: "install-config.yaml"},
	{command: createManifests, site: small, writes: clusterConfig},
	{command: createManifests, site: large, writes: clusterConfig},
	firstIgnition,
	{command: createIgnition, site: large, writes: bootstrapIgn},
	{command: createIgnition, site: few, writes: bootstrapIgn},
	{command: createIgnition, site: many, writes: bootstrapIgn},
	{command: createIgnition, site: heavy, writes: bootstrapIgn},
	{command: "create single-node-ignition-config", site: singleNode, writes: "bootstrap-in-place-for-live-iso.ign"},
	{command: "analyze --file bundle.tar.gz", site: smallBundle, prints: pullFailure},
	{command: "analyze --file bundle.tar.gz", site: largeBundle, prints: pullFailure},

	{oursAlone: true, command: "explain mc.spec.config.storage.files.mode", prints: "0644"},
	{oursAlone: true, command: "schema installconfig", prints: "baseDomain"},
	{oursAlone: true, command: createIgnition, site: finished, prints: "Ignition configs"},
	{oursAlone: true, command: createIgnition, site: manyFinished, prints: "Ignition configs"},
	{oursAlone: true, command: "status", site: finished, prints: "bench"},
	{oursAlone: true, command: "validate", site: few, prints: "0 errors"},
	{oursAlone: true, command: "validate", site: many, prints: "0 errors"},
	{oursAlone: true, command: "validate", site: heavy, prints: "0 errors"},
	{oursAlone: true, command: "validate", site: manyPools, prints: "0 errors"},
	{oursAlone: true, command: "diff", site: few, prints: "added-1"},
	{oursAlone: true, command: "diff", site: many, prints: "added-1"},
	{oursAlone: true, command: "machine-config render worker", site: few, prints: "/etc/added/"},
	{oursAlone: true, command: "machine-config render worker", site: many, prints: "/etc/added/"},
	{oursAlone: true, command: "machine-config diff manifests openshift", site: few, prints: "/etc/added/"},
	{oursAlone: true, command: "machine-config diff manifests openshift", site: many, prints: "/etc/added/"},
}
