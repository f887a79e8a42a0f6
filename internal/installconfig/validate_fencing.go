package installconfig

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
)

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
