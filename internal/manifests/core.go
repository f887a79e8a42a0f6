package manifests

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/installconfig"
)

const (
	configNamespace = "openshift-config"
	trustBundleName = "user-ca-bundle"
	trustBundleKey  = "ca-bundle.crt"
	pullSecretName  = "pull-secret"
	// ownerAnnotation names the team that answers for a certificate.
	ownerAnnotation = "openshift.io/owning-component"
)

// ConfigMap makes the manifest of one.
func ConfigMap(path, namespace, name string, data map[string]string) Manifest {
	return configMap(path, named(namespace, name), data)
}

// Secret makes the manifest of an opaque one.
func Secret(path, namespace, name string, data map[string][]byte) Manifest {
	return secret(path, named(namespace, name), "", data)
}

func configMap(path string, meta metav1.ObjectMeta, data map[string]string) Manifest {
	return Manifest{Path: path, Object: &corev1.ConfigMap{
		TypeMeta: typeMeta(corev1.SchemeGroupVersion, "ConfigMap"), ObjectMeta: meta, Data: data,
	}}
}

func secret(path string, meta metav1.ObjectMeta, secretType corev1.SecretType, data map[string][]byte) Manifest {
	return Manifest{Path: path, Secret: true, Object: &corev1.Secret{
		TypeMeta: typeMeta(corev1.SchemeGroupVersion, "Secret"), ObjectMeta: meta, Type: secretType, Data: data,
	}}
}

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func cloudConfig() Manifest {
	return secret("manifests/kube-cloud-config.yaml", named(metav1.NamespaceSystem, "kube-cloud-cfg"),
		corev1.SecretTypeOpaque, map[string][]byte{"config": {}})
}

func installerRecord(installer Installer) Manifest {
	return configMap("openshift/openshift-install-manifests.yaml", named(configNamespace, "openshift-install-manifests"),
		map[string]string{"version": installer.Version, "invoker": installer.Invoker})
}

func kubeadmin(hash []byte) Manifest {
	return secret("openshift/99_kubeadmin-password-secret.yaml", named(metav1.NamespaceSystem, "kubeadmin"),
		"", map[string][]byte{"kubeadmin": hash})
}

func pullSecret(config *installconfig.Config) []Manifest {
	if config.PullSecret == "" {
		return nil
	}
	manifest := secret(PullSecretPath, named(configNamespace, pullSecretName),
		corev1.SecretTypeDockerConfigJson, map[string][]byte{corev1.DockerConfigJsonKey: []byte(config.PullSecret)})
	manifest.Required = config.Platform.Local == nil
	return []Manifest{manifest}
}

func trustBundle(config *installconfig.Config) []Manifest {
	if config.AdditionalTrustBundle == "" {
		return nil
	}
	meta := named(configNamespace, trustBundleName)
	meta.Annotations = map[string]string{ownerAnnotation: "End User"}
	return []Manifest{configMap(TrustBundlePath, meta, map[string]string{trustBundleKey: config.AdditionalTrustBundle})}
}

// fencing makes the Secrets from which the etcd operator sets up two masters to power each other off.
func fencing(config *installconfig.Config) []Manifest {
	if config.ControlPlane.Fencing == nil {
		return nil
	}
	var secrets []Manifest
	for i, credential := range config.ControlPlane.Fencing.Credentials {
		path := fmt.Sprintf("openshift/99_openshift-etcd_fencing-credentials-secrets-%d.yaml", i)
		secrets = append(secrets, secret(path, named("openshift-etcd", "fencing-credentials-"+credential.HostName), "", map[string][]byte{
			"address":                 []byte(credential.Address),
			"username":                []byte(credential.Username),
			"password":                []byte(credential.Password),
			"certificateVerification": []byte(cmp.Or(credential.CertificateVerification, installconfig.Enabled)),
		}))
	}
	return secrets
}
