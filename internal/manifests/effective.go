package manifests

import (
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// The readers in this package fail only with a diag.List.

// findConfig returns the cluster's one object of a configuration kind, or nil.
func findConfig(documents document.Set, kind string) *document.Object {
	return documents.Find(configv1.GroupName, kind, singleton.Name)
}

func findCore(documents document.Set, kind, namespace, name string) *document.Object {
	for _, object := range documents {
		if object.Key == (document.Key{Kind: kind, Namespace: namespace, Name: name}) {
			return object
		}
	}
	return nil
}

// decode leaves into as it is when there is no object.
func decode(object *document.Object, into any) error {
	if object == nil {
		return nil
	}
	return object.Decode(into).Err()
}

func decodeRequired(documents document.Set, kind, path string, into any) (*document.Object, error) {
	object := findConfig(documents, kind)
	if object == nil {
		return nil, missing("the "+kind+" named "+singleton.Name, path)
	}
	return object, decode(object, into)
}

func missing(what, path string) error {
	return diag.List{{
		Position: diag.Position{File: path}, Severity: diag.Error,
		Problem: "no manifest defines " + what + ", and no cluster can boot without it", Fix: "restore it",
	}}
}

func configMapData(documents document.Set, namespace, name string) (*document.Object, map[string]string, error) {
	var configMap corev1.ConfigMap
	source := findCore(documents, "ConfigMap", namespace, name)
	err := decode(source, &configMap)
	return source, configMap.Data, err
}

// MastersSchedulable reads from the Scheduler whether ordinary pods may run on masters.
func MastersSchedulable(documents document.Set) (bool, error) {
	var object configv1.Scheduler
	err := decode(findConfig(documents, "Scheduler"), &object)
	return object.Spec.MastersSchedulable, err
}

// EffectiveFeatureGates reads the feature set and any custom gates.
func EffectiveFeatureGates(documents document.Set) (configv1.FeatureGateSelection, error) {
	var object configv1.FeatureGate
	_, err := decodeRequired(documents, "FeatureGate", FeatureGatePath, &object)
	return object.Spec.FeatureGateSelection, err
}

// EffectiveTrustBundle reads the additional certificates that nodes are to trust, in PEM. It is empty when there are none.
func EffectiveTrustBundle(documents document.Set) (string, error) {
	_, data, err := configMapData(documents, configNamespace, trustBundleName)
	return data[trustBundleKey], err
}

// EffectivePullSecret reads the registry credentials, as JSON. It is empty when there are none.
func EffectivePullSecret(documents document.Set) ([]byte, error) {
	var object corev1.Secret
	err := decode(findCore(documents, "Secret", configNamespace, pullSecretName), &object)
	if text, ok := object.StringData[corev1.DockerConfigJsonKey]; ok {
		return []byte(text), err
	}
	return object.Data[corev1.DockerConfigJsonKey], err
}
