package pki

import "crypto/x509"

// The pairs that clusters have on every platform.
const (
	// RootCA is the authority that machines trust when they fetch their config.
	RootCA = "root-ca"
	// ConfigServer is the serving pair of the machine config server.
	ConfigServer = "machine-config-server"
)

// Shared describes the pairs that clusters have on every platform.
func Shared(rootKey KeyType, configServerHost string) []Spec {
	return []Spec{
		Authority(RootCA, rootKey, TenYears),
		{
			Name: ConfigServer, Key: ECDSA, Lifetime: TenYears, Signer: RootCA,
			CommonName: "system:machine-config-server",
			Hosts:      []string{configServerHost},
			Usage:      []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		},
	}
}
