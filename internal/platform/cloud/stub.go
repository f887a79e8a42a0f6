package cloud

import (
	"cmp"
	"encoding/pem"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"github.com/vincent-petithory/dataurl"

	"slipway/internal/bootstrap"
	"slipway/internal/document"
	"slipway/internal/manifests"
)

// Stub is the user data of a bootstrap machine, whose real config is too large for that. It says
// where that config is and how to get there. It is as secret as the address, which is signed.
func Stub(address string, documents document.Set) ([]byte, error) {
	proxy, proxyErr := manifests.EffectiveProxy(documents)
	trusted, trustedErr := manifests.EffectiveTrustBundle(documents)
	if err := cmp.Or(proxyErr, trustedErr); err != nil {
		return nil, err
	}
	stub := ignition.Ignition{Version: ignition.MaxVersion.String()}
	stub.Config.Replace.Source = &address
	if proxy.HTTPProxy != "" {
		stub.Proxy.HTTPProxy = &proxy.HTTPProxy
	}
	if proxy.HTTPSProxy != "" {
		stub.Proxy.HTTPSProxy = &proxy.HTTPSProxy
	}
	for _, direct := range strings.FieldsFunc(proxy.NoProxy, func(r rune) bool { return r == ',' }) {
		stub.Proxy.NoProxy = append(stub.Proxy.NoProxy, ignition.NoProxyItem(direct))
	}
	// Ignition refuses two authorities with one source, so a bundle that repeats a certificate has it once.
	seen := map[string]bool{}
	for block, rest := pem.Decode([]byte(trusted)); block != nil; block, rest = pem.Decode(rest) {
		if source := dataurl.EncodeBytes(pem.EncodeToMemory(block)); !seen[source] {
			seen[source] = true
			stub.Security.TLS.CertificateAuthorities = append(stub.Security.TLS.CertificateAuthorities, ignition.Resource{Source: &source})
		}
	}
	return bootstrap.Marshal(ignition.Config{Ignition: stub})
}
