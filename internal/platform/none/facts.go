package none

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"slipway/internal/platform"
)

const nodeIPVariable = "OPENSHIFT_INSTALL_BOOTSTRAP_NODE_IP"

// facts is what the user has told us of the machines, which are out of our sight.
type facts struct {
	BootstrapNodeIP netip.Addr `json:"bootstrapNodeIP,omitzero"`
}

// Discover reads the bootstrap node's address from the environment. It is
// remembered, so that a later run from another shell does not take it away.
func (Platform) Discover(_ context.Context, cluster platform.Cluster) (json.RawMessage, error) {
	text, set := os.LookupEnv(nodeIPVariable)
	if !set {
		return cluster.Facts, nil
	}
	var found facts
	if err := found.BootstrapNodeIP.UnmarshalText([]byte(strings.TrimSpace(text))); err != nil || found.BootstrapNodeIP.Zone() != "" {
		return nil, fmt.Errorf("%s is %q, which is not an IP address; set it to one such as 10.0.0.5, or to nothing", nodeIPVariable, text)
	}
	return json.Marshal(found)
}

func factsOf(cluster platform.Cluster) (found facts, err error) {
	if cluster.Facts != nil {
		err = json.Unmarshal(cluster.Facts, &found)
	}
	return found, err
}
