package installconfig

import (
	"fmt"
	"strconv"
	"strings"

	"slipway/internal/document"
)

func (l *loader) checkFeatures() {
	if l.FeatureSet == OKD && !l.version.Traits().OKDFeatureSet {
		l.fail("featureSet", fmt.Sprintf("OKD is not a feature set of release %s", l.version), "remove it")
	}
	if len(l.FeatureGates) > 0 && l.FeatureSet != CustomNoUpgrade && !l.unreadable["featureSet"] {
		l.fail("featureGates", "needs a custom feature set", "add `featureSet: CustomNoUpgrade`")
	}
	final := l.CustomFeatureGates()
	for i, gate := range l.FeatureGates {
		switch name, on, ok := parseFeatureGate(gate); {
		case !ok:
			l.fail(document.Index("featureGates", i), "is not a gate with a value", "write Name=true or Name=false")
		case on != final[name]:
			l.fail(document.Index("featureGates", i), "is contradicted further down", "keep one of the two")
		}
	}
}

// CustomFeatureGates returns, by name, whether each gate in featureGates is on.
func (c *Config) CustomFeatureGates() map[string]bool {
	gates := map[string]bool{}
	for _, gate := range c.FeatureGates {
		if name, on, ok := parseFeatureGate(gate); ok {
			gates[name] = on
		}
	}
	return gates
}

func parseFeatureGate(gate string) (name string, on, ok bool) {
	name, value, _ := strings.Cut(gate, "=")
	on, err := strconv.ParseBool(value)
	return name, on, err == nil && name != "" && !strings.ContainsAny(name, " \t\n")
}
