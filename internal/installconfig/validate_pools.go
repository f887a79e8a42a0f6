package installconfig

import (
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
)

// pools yields every machine pool with its path.
func (c *Config) pools() iter.Seq2[string, MachinePool] {
	return func(yield func(string, MachinePool) bool) {
		if !yield("controlPlane", c.ControlPlane.MachinePool) || c.Arbiter != nil && !yield("arbiter", *c.Arbiter) {
			return
		}
		for i, pool := range c.Compute {
			if !yield(document.Index("compute", i), pool) {
				return
			}
		}
	}
}

func (l *loader) checkPools() {
	hasWorkers := false
	for i, pool := range l.Compute {
		path := document.Index("compute", i)
		switch {
		case pool.Name != WorkerPool:
			l.fail(path+".name", "is not a pool that this platform has", "name it worker")
		case hasWorkers:
			l.fail(path+".name", "names a second worker pool", "merge the two")
		default:
			hasWorkers = true
		}
		if pool.Replicas < 0 {
			l.fail(path+".replicas", "is negative", "use 0 or more")
		}
	}
}

// checkControlPlane checks the shapes that an OpenShift control plane can have.
func (l *loader) checkControlPlane() {
	if l.Masters() < 1 {
		l.fail("controlPlane.replicas", "leaves the cluster without a master", "use 3, or 1 for a single node")
	}
	for path, pool := range l.pools() {
		if want := l.ControlPlane.Architecture; pool.Architecture != want && !l.unreadable["controlPlane.architecture"] {
			l.fail(path+".architecture", fmt.Sprintf("is %s, but the control plane's is %s", pool.Architecture, want),
				"install with one architecture, and add other machines afterwards")
		}
	}
	l.checkArbiter()
	l.checkFencing()
	l.checkBootstrapInPlace()
}

func (l *loader) checkArbiter() {
	switch {
	case l.Arbiter == nil:
	case !l.version.Traits().Arbiter:
		l.fail("arbiter", fmt.Sprintf("is not available on platform %s in release %s", l.Platform.Name(), l.version),
			"use three masters, or a later release")
	case l.Arbiters() < 1:
		l.fail("arbiter.replicas", "leaves the pool empty", "use 1, or remove arbiter")
	case l.Masters() < 2:
		l.fail("controlPlane.replicas", "is too few for a cluster with an arbiter", "use 2 or more")
	}
}

func (l *loader) checkFencing() {
	twoNode := l.Masters() == 2 && l.Arbiter == nil
	switch fencing := l.ControlPlane.Fencing; {
	case fencing == nil && twoNode:
		l.fail("controlPlane.replicas", "is 2, so etcd would stop when either master does",
			"use 1 or 3, or add controlPlane.fencing with credentials for both")
	case fencing == nil:
	case !twoNode:
		l.fail("controlPlane.fencing", "is only for two masters without an arbiter", "remove it")
	default:
		l.checkTwoNodeFeature()
		l.checkFencingCredentials(fencing.Credentials)
	}
}

func (l *loader) checkTwoNodeFeature() {
	const gate = "DualReplica"
	sets := l.version.Traits().TwoNodeFeatureSets
	enabled, fix := slices.Contains(sets, configv1.FeatureSet(l.FeatureSet)), "set featureSet to "+oneOf(names(sets...))
	if l.FeatureSet == CustomNoUpgrade {
		// A custom set starts from the default one.
		on, named := l.CustomFeatureGates()[gate]
		enabled, fix = on || !named && slices.Contains(sets, configv1.Default), "put "+gate+"=true in featureGates"
	}
	if !enabled {
		l.fail("controlPlane.fencing", fmt.Sprintf("needs the %s feature, which is off in release %s", gate, l.version), fix)
	}
}

func (l *loader) checkFencingCredentials(credentials []FencingCredential) {
	const path = "controlPlane.fencing.credentials"
	if len(credentials) != 2 {
		l.fail(path, "does not have two entries", "give one for each master")
		return
	}
	for i, c := range credentials {
		l.checkFencingCredential(document.Index(path, i), c)
	}
	distinct := func(field, first, second string) {
		if first != "" && first == second {
			l.fail(path+"[1]."+field, "is the same as the first entry's", "give each master its own")
		}
	}
	distinct("hostName", credentials[0].HostName, credentials[1].HostName)
	distinct("address", credentials[0].Address, credentials[1].Address)
}

func (l *loader) checkFencingCredential(path string, c FencingCredential) {
	present := func(field, value string) bool {
		missing := strings.TrimSpace(value) == ""
		if missing {
			l.fail(path+"."+field, "is missing", "add it")
		}
		return !missing
	}
	// It becomes part of a Secret's name, which the etcd operator works out from the node's.
	if present("hostName", c.HostName) && !isDomain(c.HostName) {
		l.fail(path+".hostName", "is not a node's name", "use lower-case letters, digits, hyphens and dots")
	}
	if present("address", c.Address) && !isRedfishURL(c.Address) {
		l.fail(path+".address", "is not a Redfish URL", "write redfish+https://HOST[:PORT]/redfish/v1/Systems/ID")
	}
	present("username", c.Username)
	present("password", c.Password)
}

// isRedfishURL asks what the release's etcd operator will, which needs a port or a scheme that implies one.
func isRedfishURL(address string) bool {
	bmc, err := url.Parse(address)
	return err == nil && bmc.Hostname() != "" && strings.Contains(address, "redfish") &&
		(bmc.Port() != "" || strings.Contains(bmc.Scheme, "http"))
}

func (l *loader) checkBootstrapInPlace() {
	const disk = "bootstrapInPlace.installationDisk"
	switch {
	case l.BootstrapInPlace == nil:
	case l.Masters() != 1:
		l.warn("bootstrapInPlace", "only works with one master", "set controlPlane.replicas to 1, or remove it")
	case l.BootstrapInPlace.InstallationDisk == "":
		l.fail(disk, "is missing", "name the device to install to, such as /dev/vda")
	case !isDevicePath(l.BootstrapInPlace.InstallationDisk):
		l.fail(disk, "is not the path of one device", "write one such as /dev/vda, without options for coreos-installer")
	}
}

// isDevicePath spares a typing slip the wait: the disk is not opened until the very end of bootstrap.
// udev's names have no spaces, and angle brackets are what is left of a guide's placeholder.
func isDevicePath(path string) bool {
	return strings.HasPrefix(path, "/dev/") && !strings.ContainsFunc(path, unicode.IsSpace) && !strings.ContainsAny(path, "<>")
}
