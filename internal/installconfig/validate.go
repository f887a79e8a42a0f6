package installconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// maxNameLength leaves room in a 63-character DNS label for the suffixes of names made from it.
const maxNameLength = 54

func (l *loader) validate() {
	l.checkAPIVersion()
	l.checkNames()
	l.checkCloudFields()
	l.checkPools()
	l.checkPullSecret()
	l.checkSSHKeys()
	l.checkTrustBundle()
	l.checkProxy()
	switch l.Platform.Name() {
	case PlatformLocal:
		l.checkLocal()
	case PlatformNone, PlatformExternal:
		l.checkOpenShift()
	case PlatformAWS:
		l.checkOpenShift()
		l.checkAWS()
	case PlatformAzure:
		l.checkOpenShift()
		l.checkAzure()
	default:
		l.fail("platform", "is missing", platformFix)
		return // What the networks must be depends on the platform.
	}
	for _, finding := range l.CheckNetworking(l.Networking) {
		l.fail("networking."+finding.Field, finding.Problem, finding.Fix)
	}
}

func (l *loader) checkOpenShift() {
	l.checkControlPlane()
	l.checkMirrors()
	l.checkCapabilities()
	l.checkFeatures()
}

func (l *loader) checkAPIVersion() {
	switch l.APIVersion {
	case apiVersion:
	case "":
		l.fail("apiVersion", "is missing", "add `apiVersion: v1`")
	default:
		l.fail("apiVersion", "is not a known version", "use v1")
	}
}

func (l *loader) checkNames() {
	const dnsFix = "use lower-case letters, digits and hyphens, with dots between parts of up to 63 that start and end with a letter or digit"
	name := l.Metadata.Name
	switch {
	case name == "":
		l.fail("metadata.name", "is missing", "name the cluster, as in `metadata: {name: demo}`")
	case len(name) > maxNameLength:
		l.fail("metadata.name", fmt.Sprintf("has %d characters", len(name)), fmt.Sprintf("use at most %d", maxNameLength))
	case !isDomain(name):
		l.fail("metadata.name", "is not a DNS name", dnsFix)
	}
	switch host := "api-int." + l.Domain(); {
	case l.BaseDomain == "":
		l.fail("baseDomain", "is missing", "add the domain above the cluster's, as in `baseDomain: example.com`")
	case len(name) <= maxNameLength && len(host) > validation.DNS1123SubdomainMaxLength:
		l.fail("baseDomain", fmt.Sprintf("makes api-int.<name>.<baseDomain> %d characters long", len(host)),
			fmt.Sprintf("DNS allows %d, so shorten it", validation.DNS1123SubdomainMaxLength))
	case !isDomain(strings.TrimSuffix(l.BaseDomain, ".")):
		l.fail("baseDomain", "is not a DNS name", dnsFix)
	}
}

func isDomain(name string) bool {
	tooLong := func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }
	return len(validation.IsDNS1123Subdomain(name)) == 0 && !slices.ContainsFunc(strings.Split(name, "."), tooLong)
}

// matches compiles its pattern each time, so that commands which check no cloud do not pay for it as they start.
func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
