package manifests

import (
	"crypto/x509"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/pki"
)

// The Secrets that hold the shared pairs.
const (
	RootCAPath                  = "manifests/machine-config-server-ca-secret.yaml"
	ConfigServerCertificatePath = "manifests/machine-config-server-tls-secret.yaml"
)

// MachineConfigNamespace is the Machine Config Operator's. ConfigServerSecret, in it, holds the pair that its config server presents.
const (
	MachineConfigNamespace = "openshift-machine-config-operator"
	ConfigServerSecret     = "machine-config-server-tls"
)

// configServerCertificates hands the shared pairs to the Machine Config Operator, which rotates them from then on.
func configServerCertificates(pairs pki.Set) ([]Manifest, error) {
	root, err := managedSecret(RootCAPath, pairs[pki.RootCA],
		managed("machine-config-server-ca", "signer", "Signs the machine config server's certificate."))
	if err != nil {
		return nil, err
	}
	server, err := managedSecret(ConfigServerCertificatePath, pairs[pki.ConfigServer],
		managed(ConfigServerSecret, "target", "What the machine config server presents to new machines."))
	if err != nil {
		return nil, err
	}
	rootPEM := string(pairs.Bundle(pki.RootCA))
	return []Manifest{
		root,
		server,
		configMap("manifests/machine-config-server-ca-configmap.yaml",
			managed("machine-config-server-ca", "ca-bundle", "The authorities that new machines trust to serve their config."),
			map[string]string{trustBundleKey: rootPEM}),
		configMap("manifests/kube-system-configmap-root-ca.yaml", named(metav1.NamespaceSystem, "root-ca"),
			map[string]string{"ca.crt": rootPEM}),
	}, nil
}

func managed(name, role, description string) metav1.ObjectMeta {
	meta := named(MachineConfigNamespace, name)
	meta.Labels = map[string]string{"auth.openshift.io/managed-certificate-type": role}
	meta.Annotations = map[string]string{ownerAnnotation: "Machine Config Operator", "openshift.io/description": description}
	return meta
}

func managedSecret(path string, pair pki.Pair, meta metav1.ObjectMeta) (Manifest, error) {
	cert, err := pair.Certificate()
	if err != nil {
		return Manifest{}, err
	}
	describe(cert, meta.Annotations)
	return secret(path, meta, corev1.SecretTypeTLS, map[string][]byte{corev1.TLSCertKey: pair.Cert, corev1.TLSPrivateKeyKey: pair.Key}), nil
}

// describe adds the annotations that rotation decides from, without parsing the certificate.
func describe(cert *x509.Certificate, annotations map[string]string) {
	const prefix = "auth.openshift.io/certificate-"
	annotations[prefix+"issuer"] = cert.Issuer.CommonName
	annotations[prefix+"not-before"] = cert.NotBefore.Format(time.RFC3339)
	annotations[prefix+"not-after"] = cert.NotAfter.Format(time.RFC3339)
	if len(cert.DNSNames) > 0 {
		annotations[prefix+"hostnames"] = strings.Join(cert.DNSNames, ",")
	}
}
