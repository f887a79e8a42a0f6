package none

import (
	"cmp"
	"crypto/rsa"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"k8s.io/client-go/util/keyutil"

	"slipway/internal/bootstrap"
	"slipway/internal/diag"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

// tokenKeyFiles ships the user's key for bound service-account tokens, whose public half a
// cloud already trusts. Without one, the bootstrap node makes its own.
func tokenKeyFiles(text []byte) ([]ignition.File, error) {
	if text == nil {
		return nil, nil
	}
	pair := pki.Pair{Key: text}
	parsed, _ := pair.PrivateKey()
	key, isRSA := parsed.(*rsa.PrivateKey)
	if !isRSA {
		return nil, diag.List{{
			Position: diag.Position{File: platform.TokenKeyPath}, Severity: diag.Error,
			Problem: "is not an RSA private key in PEM without a passphrase", Fix: "copy it again from ccoctl's output, or delete it",
		}}
	}
	private, privateErr := keyutil.MarshalPrivateKeyToPEM(key)
	public, publicErr := pair.PublicPEM()
	stem := bootstrap.AssetDir + strings.TrimSuffix(platform.TokenKeyPath, ".key")
	return []ignition.File{bootstrap.File(stem+".key", 0o600, private), bootstrap.File(stem+".pub", 0o600, public)}, cmp.Or(privateErr, publicErr)
}
