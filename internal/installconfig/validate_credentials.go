package installconfig

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"slipway/internal/release"
)

// registryAuth is one registry's entry in a pull secret.
type registryAuth struct {
	Auth       *string `json:"auth"`
	CredsStore *string `json:"credsStore"`
}

// checkPullSecret never passes on a library's message, which may quote the secret.
func (l *loader) checkPullSecret() {
	const fix = `paste the whole secret in single quotes, as '{"auths":{"REGISTRY":{"auth":"BASE64"}}}'`
	if l.PullSecret == "" {
		if name := l.Platform.Name(); name != "" && name != PlatformLocal {
			l.fail("pullSecret", "is missing", fix)
		}
		return
	}
	var secret struct {
		Auths map[string]registryAuth `json:"auths"`
	}
	err := json.Unmarshal([]byte(l.PullSecret), &secret)
	switch syntax, malformed := errors.AsType[*json.SyntaxError](err); {
	case malformed:
		l.fail("pullSecret", fmt.Sprintf("stops being JSON at character %d of %d", syntax.Offset, len(l.PullSecret)), fix)
	case err != nil || len(secret.Auths) == 0:
		l.fail("pullSecret", `does not list registries and their credentials under "auths"`, fix)
	default:
		for _, registry := range slices.Sorted(maps.Keys(secret.Auths)) {
			l.checkRegistryAuth(registry, secret.Auths[registry])
		}
	}
}

func (l *loader) checkRegistryAuth(registry string, entry registryAuth) {
	const fix = `set "auth" to the base64 of USER:PASSWORD`
	if !release.IsScope(registry) {
		registry = "a registry"
	}
	if entry.Auth == nil {
		if entry.CredsStore == nil {
			l.fail("pullSecret", `has no "auth" for `+registry, fix)
		}
		return
	}
	switch credential, err := base64.StdEncoding.DecodeString(*entry.Auth); {
	case err != nil:
		l.fail("pullSecret", `has an "auth" for `+registry+" that is not base64", fix)
	case !bytes.ContainsRune(credential, ':'):
		l.warn("pullSecret", `has an "auth" for `+registry+" that holds no user and password", fix)
	}
}

func (l *loader) checkSSHKeys() {
	const fix = "paste the contents of a .pub file, each key on one line"
	if strings.Contains(l.SSHKey, "PRIVATE KEY") {
		l.fail("sshKey", "holds a private key", fix)
		return
	}
	for i, line := range l.SSHKeys() {
		key, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			l.fail("sshKey", fmt.Sprintf("key %d is not an SSH public key", i+1), fix)
			return
		}
		if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(comment)); err == nil {
			l.warn("sshKey", "has two keys on one line, and only the first will work", "write `sshKey: |` with one key a line")
		}
		if l.FIPS && !slices.Contains(fipsKeyTypes, key.Type()) {
			l.fail("sshKey", fmt.Sprintf("key %d is %s, which nodes in FIPS mode refuse", i+1, key.Type()), "use an RSA or ECDSA key")
		}
	}
}

var fipsKeyTypes = []string{ssh.KeyAlgoRSA, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521}

func (l *loader) checkTrustBundle() {
	const (
		field = "additionalTrustBundle"
		begin = "-----BEGIN "
		fix   = "write `additionalTrustBundle: |` and paste whole PEM certificates under it, every line equally indented"
	)
	if l.AdditionalTrustBundle == "" {
		return
	}
	// pem.Decode skips a damaged block in silence, so it is given one at a time.
	blocks := strings.Split(l.AdditionalTrustBundle, begin)
	if len(blocks) == 1 {
		l.fail(field, "holds no PEM certificate", fix)
	}
	for i := 1; i < len(blocks); i++ {
		block, _ := pem.Decode([]byte(begin + blocks[i]))
		startsLine := strings.HasSuffix(blocks[i-1], "\n") || blocks[i-1] == ""
		if block == nil || !startsLine {
			l.fail(field, fmt.Sprintf("PEM block %d is damaged", i), fix)
		} else if strings.Contains(block.Type, "PRIVATE KEY") {
			l.fail(field, fmt.Sprintf("PEM block %d is a private key", i), "remove it: the bundle is not kept secret")
		} else if _, err := x509.ParseCertificate(block.Bytes); err != nil || block.Type != "CERTIFICATE" {
			l.fail(field, fmt.Sprintf("PEM block %d is not a valid certificate", i), fix)
		}
	}
}
