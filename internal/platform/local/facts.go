package local

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/netip"

	"slipway/internal/platform"
	"slipway/internal/platform/local/plan"
)

// The API's port on the host is taken from below the ranges of NodePorts and of the kernel's own choices.
const (
	firstHostPort = 20000
	hostPorts     = 10000
)

// facts are chosen once for a cluster.
type facts struct {
	// Home keeps a cluster findable when SLIPWAY_HOME changes.
	Home Home `json:"home"`
	// API is the hub's listener on the host.
	API    netip.AddrPort       `json:"api"`
	Tokens map[plan.Role]string `json:"tokens"`
}

func factsOf(cluster platform.Cluster) (known facts, err error) {
	if cluster.Facts != nil {
		err = json.Unmarshal(cluster.Facts, &known)
	}
	known.Home = cmp.Or(known.Home, DefaultHome())
	return known, err
}

// Discover chooses the pools' tokens and the API's port on the host. The port
// changes only if something else has taken it while the cluster was not running.
func (Platform) Discover(_ context.Context, cluster platform.Cluster) (json.RawMessage, error) {
	known, err := factsOf(cluster)
	if err != nil {
		return nil, err
	}
	if known.Tokens == nil {
		known.Tokens = map[plan.Role]string{}
		for _, pool := range plan.Pools {
			known.Tokens[pool] = cryptorand.Text()
		}
	}
	// Whoever may not look into the home has to assume that the cluster runs.
	dir := known.Home.Cluster(cluster.InfraID)
	if _, err := dir.Load(); errors.Is(err, fs.ErrNotExist) {
		known.Home = DefaultHome()
	}
	if pid, err := dir.PID(); !known.API.IsValid() || err == nil && pid == 0 && !free(known.API) {
		if known.API, err = freePort(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(known)
}

func freePort() (netip.AddrPort, error) {
	for range 100 {
		address := netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), firstHostPort+rand.N[uint16](hostPorts))
		if free(address) {
			return address, nil
		}
	}
	return netip.AddrPort{}, errors.New(`cannot listen on any port of 127.0.0.1; bring the loopback interface up, with "ip link set lo up"`)
}

func free(address netip.AddrPort) bool {
	listener, err := net.Listen("tcp", address.String())
	return err == nil && listener.Close() == nil
}
