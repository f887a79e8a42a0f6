package pki

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
)

// Prepend returns a PEM bundle with those of more's certificates that it lacks in front.
func Prepend(bundle, more []byte) []byte {
	// Text without a certificate has none to add, and lacks them all.
	present, _ := cert.ParseCertsPEM(bundle)
	offered, _ := cert.ParseCertsPEM(more)
	var added []byte
	for _, certificate := range offered {
		if !slices.ContainsFunc(present, certificate.Equal) {
			present, added = append(present, certificate), append(added, encode("CERTIFICATE", certificate.Raw)...)
		}
	}
	return append(added, bundle...)
}

// ErrNoEmbeddedCA says that a kubeconfig's current cluster has no certificate-authority-data to add to.
var ErrNoEmbeddedCA = errors.New("its current cluster has no certificate-authority-data on one line")

var base64Word = regexp.MustCompile(`[A-Za-z0-9+/=]+`)

// TrustToo makes a kubeconfig's current cluster trust more certificates, along
// with the copies of that cluster that "oc login" adds. No other byte changes.
func TrustToo(kubeconfig, certificates []byte) ([]byte, error) {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		// The library's message may quote a key.
		return nil, errors.New("it is not a kubeconfig")
	}
	var trusted []byte
	if context := config.Contexts[config.CurrentContext]; context != nil && config.Clusters[context.Cluster] != nil {
		trusted = config.Clusters[context.Cluster].CertificateAuthorityData
	}
	old := base64.StdEncoding.AppendEncode(nil, trusted)
	if len(old) == 0 || !bytes.Contains(kubeconfig, old) {
		return nil, ErrNoEmbeddedCA
	}
	return base64Word.ReplaceAllFunc(kubeconfig, func(word []byte) []byte {
		if !bytes.Equal(word, old) {
			return word
		}
		return base64.StdEncoding.AppendEncode(nil, Prepend(trusted, certificates))
	}), nil
}
