package release

import (
	"slices"
	"strings"
	"testing"
)

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"4.19": V419, "4.19.0": V419, "v4.20.12": V420, "4.21.0-okd-scos.3": V421, "4.22.0-rc.1-x86_64": V422,
	} {
		if got, err := ParseVersion(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"4.18.9": "use one from 4.19 to 4.22", "4.2": "not supported", "4.190": "not supported", "5.20.0": "not supported",
		"": "not a release version", "latest": "not a release version", "4.19x": "not a release version",
	} {
		if _, err := ParseVersion(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryReleaseHasItsOwnCapabilities(t *testing.T) {
	for v := Oldest; v <= Newest; v++ {
		current := v.Capabilities("vCurrent")
		if !slices.Contains(current, "OperatorLifecycleManagerV1") || slices.Contains(current, "ClusterAPI") {
			t.Errorf("%s: vCurrent is %v", v, current)
		}
		if sets := v.CapabilitySets(); sets[0] != "None" || !slices.Equal(sets[len(sets)-2:], []string{"v4.18", "vCurrent"}) {
			t.Errorf("%s: the sets are %v", v, sets)
		}
	}
}
