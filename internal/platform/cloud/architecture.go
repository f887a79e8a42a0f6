package cloud

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"slipway/internal/manifests"
	"slipway/internal/platform"
)

// The components whose layouts have a version.
const (
	Network        = "network"
	SecurityGroups = "securityGroups"
	LoadBalancers  = "loadBalancers"
	NICs           = "nics"
	Image          = "image"
	Identity       = "identity"
)

// ArchitectureTag is the cloud tag that records the layouts. One tag holds all, since a resource can bear few.
const ArchitectureTag = "slipway-architecture"

// FormatArchitecture gives the value of ArchitectureTag, such as "image:1 network:2".
func FormatArchitecture(architecture platform.Architecture) string {
	var words []string
	for _, component := range slices.Sorted(maps.Keys(architecture)) {
		words = append(words, fmt.Sprintf("%s:%d", component, architecture[component]))
	}
	return strings.Join(words, " ")
}

// ParseArchitecture reads the value of ArchitectureTag, as far as it can be read.
func ParseArchitecture(value string) platform.Architecture {
	architecture := platform.Architecture{}
	for word := range strings.FieldsSeq(value) {
		component, number, _ := strings.Cut(word, ":")
		if version, err := strconv.Atoi(number); err == nil {
			architecture[component] = version
		}
	}
	return architecture
}

// ArchitectureRecord tells the cluster's own components which layouts they face.
func ArchitectureRecord(architecture platform.Architecture) manifests.Manifest {
	data := map[string]string{}
	for component, version := range architecture {
		data[component] = strconv.Itoa(version)
	}
	return manifests.ConfigMap("openshift/99_slipway-architecture.yaml", "openshift-config", ArchitectureTag, data)
}
