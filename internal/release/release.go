package release

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Release is one build of OpenShift or OKD, as far as it is known. Local clusters have the zero value.
type Release struct {
	// Image is the pull spec that machines use. It has a tag or a digest, never both.
	Image string `json:"image,omitempty"`
	// Name is the whole version, such as 4.19.3 or 4.20.0-okd-scos.1.
	Name    string  `json:"name,omitempty"`
	Version Version `json:"version,omitempty"`
	// Architectures are those that it runs on, as Go names them. It is empty when they are unknown.
	Architectures []string `json:"architectures,omitempty"`
}

// OKD reports whether this is a release of OKD.
func (r Release) OKD() bool { return isOKD(r.Name) }

func isOKD(name string) bool { return strings.Contains(name, "okd") }

// RunsOn reports whether nothing is known against running it on an architecture.
func (r Release) RunsOn(architecture string) bool {
	return len(r.Architectures) == 0 || slices.Contains(r.Architectures, architecture)
}

// Architecture sums up Architectures in openshift-install's words.
func (r Release) Architecture() string {
	switch len(r.Architectures) {
	case 0:
		return "unknown"
	case 1:
		return r.Architectures[0]
	default:
		return multi
	}
}

// Choice is a release as the user names it. The zero value is the default release.
type Choice struct {
	// Image is a pull spec. Without one, Version names a release where its makers publish it.
	Image string `json:"image,omitempty"`
	// Version says what Image holds, which saves reading it.
	Version string `json:"version,omitempty"`
}

// Describe returns what the choice tells without a registry, for machines of an
// architecture. Name and Version stay empty when only the payload can give them.
func (c Choice) Describe(architecture string) (Release, error) {
	if _, err := ParseVersion(c.Version); c.Version != "" && err != nil {
		return Release{}, err
	}
	version, _ := readTag(c.Version)
	spec, err := ParsePullSpec(cmp.Or(c.Image, published(cmp.Or(version, Default.String()), architecture)))
	if err != nil {
		return Release{}, err
	}
	described := Release{Image: spec.String()}
	described.Name, described.Architectures = readTag(spec.Tag)
	if described.Name = cmp.Or(described.Name, version); described.Name == "" {
		return described, nil
	}
	if described.Version, err = ParseVersion(described.Name); err != nil {
		return Release{}, err
	}
	if !described.Is(version) {
		return Release{}, fmt.Errorf("the release image's tag says %s, but --release-version says %s; correct one of them", described.Name, version)
	}
	return described, nil
}

// Is reports whether a version agrees with the release's name. Either may be as short as 4.19, or empty.
func (r Release) Is(version string) bool {
	short, long := min(r.Name, version), max(r.Name, version)
	return short == "" || short == long || strings.HasPrefix(long, short+".") || strings.HasPrefix(long, short+"-")
}

const multi = "multi"

// tagSuffixes are the architectures as release tags spell them.
var tagSuffixes = map[string]string{"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "ppc64le", "s390x": "s390x"}

// published returns the pull spec under which a release's makers offer it.
func published(version, architecture string) string {
	if isOKD(version) {
		return "quay.io/okd/scos-release:" + version
	}
	if strings.Count(version, ".") == 1 {
		version += ".0"
	}
	return "quay.io/openshift-release-dev/ocp-release:" + version + "-" + tagSuffixes[architecture]
}

// versionTag leaves out other numbers, which are a private registry's own way of tagging.
var versionTag = regexp.MustCompile(`^v?(4\.\d+(\.\d+)?([-+].*)?)$`)

// readTag returns the version and the architectures in a tag such as 4.19.0-x86_64, as far as it has them.
func readTag(tag string) (name string, architectures []string) {
	parts := versionTag.FindStringSubmatch(tag)
	if parts == nil {
		return "", nil
	}
	if name, found := strings.CutSuffix(parts[1], "-"+multi); found {
		return name, slices.Sorted(maps.Keys(tagSuffixes))
	}
	for architecture, suffix := range tagSuffixes {
		if name, found := strings.CutSuffix(parts[1], "-"+suffix); found {
			return strings.TrimSuffix(name, "-"+multi), []string{architecture}
		}
	}
	return parts[1], nil
}
