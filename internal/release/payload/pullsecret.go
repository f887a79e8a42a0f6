package payload

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
)

// PullSecret holds credentials by registry, or by a path under one.
type PullSecret map[string]authn.AuthConfig

// ParsePullSecret reads a pull secret's JSON. Its error never quotes the secret.
func ParsePullSecret(data []byte) (PullSecret, error) {
	var file struct {
		Auths map[string]struct{ Auth string }
	}
	if json.Unmarshal(data, &file) != nil || len(file.Auths) == 0 {
		return nil, errors.New(`the pull secret is not JSON with registries under "auths"`)
	}
	secret := PullSecret{}
	for _, scope := range slices.Backward(slices.Sorted(maps.Keys(file.Auths))) {
		credential := authn.AuthConfig{Auth: file.Auths[scope].Auth}
		// Older tools write a URL, whose path is the API's and not a repository's.
		if _, address, isURL := strings.Cut(scope, "://"); isURL {
			scope, _, _ = strings.Cut(address, "/")
		}
		if credential.Auth != "" {
			secret[scope] = credential
		}
	}
	return secret, nil
}

func (s PullSecret) authenticator(repository string) authn.Authenticator {
	for _, scope := range scopes(repository) {
		if credential, found := s[scope]; found {
			return authn.FromConfig(credential)
		}
	}
	return authn.Anonymous
}

func (s PullSecret) has(repository string) bool { return s.authenticator(repository) != authn.Anonymous }
