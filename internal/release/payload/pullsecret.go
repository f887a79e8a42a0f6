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
		return nil, errors.New(`the pull secret is not JSON with registries under "auths"; give the whole of it, as it was downloaded`)
	}
	secret := PullSecret{}
	for _, key := range slices.Sorted(maps.Keys(file.Auths)) {
		scope := key
		// Older tools write a URL, whose path is the API's and not a repository's. A plain name outranks it.
		if _, address, isURL := strings.Cut(key, "://"); isURL {
			scope, _, _ = strings.Cut(address, "/")
		}
		if _, taken := secret[scope]; file.Auths[key].Auth != "" && (scope == key || !taken) {
			secret[scope] = authn.AuthConfig{Auth: file.Auths[key].Auth}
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

func (s PullSecret) has(repository string) bool {
	return s.authenticator(repository) != authn.Anonymous
}
