package install

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/validate"
	"slipway/internal/workdir"
)

// reviewed is a set of documents, and what validation made of them.
type reviewed struct {
	documents document.Set
	target    schema.Target
	validate.Result
}

// review validates the effective manifests, and joins its findings to those of the other checks.
func (d *draft) review(files []workdir.Manifest, others diag.List) diag.List {
	var documents document.Set
	generated := map[string]bool{}
	for _, file := range files {
		documents = append(documents, file.Objects...)
		generated[file.Path] = !file.Edited
	}
	for _, pool := range manifests.Pools(d.config) {
		// We write this file, but the user wrote what it holds.
		delete(generated, manifests.AdditionsPath(pool.Name))
	}
	target := schema.Target{Release: cmp.Or(d.state.Release.Version, release.Default), FeatureSet: featureSetOf(documents, d.config)}
	result := validate.Documents(documents, validate.Options{Target: target, Config: d.config, Generated: generated, AllowInvalid: d.opts.allowed()})
	result.Findings = validate.Union(others, checkPlacement(documents), result.Findings)
	d.reviewed = &reviewed{documents, target, result}
	return result.Findings
}

// featureSetOf prefers the FeatureGate object, which is what the cluster reads. config may be nil.
func featureSetOf(documents document.Set, config *installconfig.Config) configv1.FeatureSet {
	var gate configv1.FeatureGate
	if object := documents.Find(configv1.GroupName, "FeatureGate", "cluster"); object != nil {
		_ = object.Decode(&gate) // Validation reports what does not fit.
	} else if config != nil {
		gate.Spec.FeatureSet = configv1.FeatureSet(config.FeatureSet)
	}
	if !slices.Contains(schema.Targets(release.Default), schema.Target{Release: release.Default, FeatureSet: gate.Spec.FeatureSet}) {
		return configv1.Default
	}
	return gate.Spec.FeatureSet
}
