// Package pki makes a cluster's keys and certificates from a table of specs.
package pki

import (
	"crypto/x509"
	"time"
)

// Lifetimes of certificates.
const (
	Day      = 24 * time.Hour
	Year     = 365 * Day
	TenYears = 10 * Year
)

// KeyType is a key's algorithm and size.
type KeyType string

// The key types. ECDSA keys take a thousandth of the time to make, but not every program accepts them.
const (
	ECDSA KeyType = "ECDSA P-256"
	RSA   KeyType = "RSA 2048"
)

// Spec describes a key and the certificate for it.
type Spec struct {
	Name string
	Key  KeyType
	// Lifetime is the certificate's. Zero asks for a bare key, without one.
	Lifetime time.Duration
	// Signer names the spec that signs this one. Without it, this one is a self-signed authority.
	Signer        string
	CommonName    string
	Organizations []string
	Unit          string
	// Hosts are DNS names and IP addresses.
	Hosts []string
	Usage []x509.ExtKeyUsage
}

// Authority describes a self-signed signer with the subject that OpenShift gives its own.
func Authority(name string, key KeyType, lifetime time.Duration) Spec {
	return Spec{Name: name, Key: key, Lifetime: lifetime, CommonName: name, Unit: "openshift"}
}
