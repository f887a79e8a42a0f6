package release

import (
	"errors"
	"regexp"
	"strings"
)

const (
	hostLabel     = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
	registry      = hostLabel + `(?:\.` + hostLabel + `)*(?::\d+)?`
	pathComponent = `/[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*`
)

var (
	scopePattern    = regexp.MustCompile(`^` + registry + `(?:` + pathComponent + `)*$`)
	pullSpecPattern = regexp.MustCompile(`^(` + registry + `(?:` + pathComponent + `)+)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]+))?$`)
)

// IsScope reports whether text names a registry, with or without a path under it.
func IsScope(text string) bool { return scopePattern.MatchString(text) }

// PullSpec is an image's full name. It has a tag, a digest or both.
type PullSpec struct {
	// Repository starts with the registry.
	Repository string
	Tag        string
	Digest     string
}

// ParsePullSpec reads an image's name. Its errors never quote the text, which may hold a password.
func ParsePullSpec(text string) (PullSpec, error) {
	const digestLength = len("sha256:") + 64
	parts := pullSpecPattern.FindStringSubmatch(text)
	if parts == nil {
		return PullSpec{}, errors.New("the release image is not a pull spec; write HOST[:PORT]/PATH:TAG or HOST[:PORT]/PATH@sha256:DIGEST, without a scheme")
	}
	spec := PullSpec{Repository: parts[1], Tag: parts[2], Digest: parts[3]}
	switch host, _, _ := strings.Cut(spec.Repository, "/"); {
	case !strings.ContainsAny(host, ".:") && host != "localhost":
		return PullSpec{}, errors.New("the release image names no registry; start it with the registry's host")
	case spec.Tag == "" && spec.Digest == "":
		return PullSpec{}, errors.New("the release image has no tag or digest; add :TAG or @sha256:DIGEST")
	case spec.Digest != "" && len(spec.Digest) != digestLength:
		return PullSpec{}, errors.New("the release image's digest does not have 64 digits; paste the whole of it")
	}
	return spec, nil
}

// String leaves out the tag when there is a digest, since not every tool on a node takes both.
func (p PullSpec) String() string {
	if p.Digest != "" {
		return p.Repository + "@" + p.Digest
	}
	return p.Repository + ":" + p.Tag
}
