package installconfig

import (
	"fmt"
	"iter"
	"slices"
	"strings"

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
		require := func(field, value string) {
			if strings.TrimSpace(value) == "" {
				l.fail(document.Index(path, i)+"."+field, "is missing", "add it")
			}
		}
		require("hostName", c.HostName)
		require("address", c.Address)
		require("username", c.Username)
		require("password", c.Password)
	}
	distinct := func(field, first, second string) {
		if first != "" && first == second {
			l.fail(path+"[1]."+field, "is the same as the first entry's", "give each master its own")
		}
	}
	distinct("hostName", credentials[0].HostName, credentials[1].HostName)
	distinct("address", credentials[0].Address, credentials[1].Address)
}

func (l *loader) checkBootstrapInPlace() {
	switch {
	case l.BootstrapInPlace == nil:
	case l.Masters() != 1:
		l.warn("bootstrapInPlace", "only works with one master", "set controlPlane.replicas to 1, or remove it")
	case l.BootstrapInPlace.InstallationDisk == "":
		l.fail("bootstrapInPlace.installationDisk", "is missing", "name the device to install to, such as /dev/vda")
	}
}
