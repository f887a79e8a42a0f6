package azuretest

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strings"

	"slipway/internal/testutil/cloudtest"
)

// dialect tells the fault layer about Azure's protocols.
type dialect struct{ *Server }

func (d dialect) isBlobs(r *http.Request) bool { return !strings.HasPrefix(r.Host, d.cloud.management) }

func (d dialect) Describe(r *http.Request, _ []byte) cloudtest.Call {
	target := pathOf(r)
	name, reads := target.name(), r.Method == http.MethodGet || r.Method == http.MethodHead
	switch kind := d.kindAt(target); {
	case d.isBlobs(r):
		name, target = strings.TrimSpace("blob "+r.URL.Query().Get("comp")), id(r.Host)+target+id(r.Header.Get("X-Ms-Range"))
	case kind != nil:
		name = kind.name
	case r.Method == http.MethodPost:
		reads = name != "start"
	case target.kindKey() != "":
		name = path.Base(target.kindKey())
	}
	return cloudtest.Call{Name: r.Method + " " + name, Target: strings.TrimPrefix(target.key(), string(subscription)), Mutates: !reads}
}

func (d dialect) Reject(w http.ResponseWriter, r *http.Request, fault cloudtest.Fault) {
	err := invalid("InjectedFault", "The test made this call fail.")
	switch {
	case fault == cloudtest.Throttle && d.isBlobs(r):
		err = refuse(http.StatusServiceUnavailable, "ServerBusy", "The server is busy.")
	case fault == cloudtest.Throttle:
		err = refuse(http.StatusTooManyRequests, "TooManyRequests", "There have been too many requests.")
	case fault == cloudtest.LoseAfter:
		err = refuse(http.StatusInternalServerError, "InternalServerError", "The test lost the answer.")
	}
	// The SDK prefers this to Retry-After and to its own pauses, which would take most of a test's time.
	w.Header().Set("Retry-After-Ms", "10")
	if d.isBlobs(r) {
		refuseBlob(w, err)
	} else {
		replyTo(err).send(w)
	}
}

// Secrets lists the client's secret, and the tokens and keys that exist.
func (s *Server) Secrets() []string {
	defer s.lock()()
	secrets := []string{ClientSecret}
	for token := range s.tokens {
		secrets = append(secrets, token)
	}
	for _, account := range s.all(storageAccounts, subscription) {
		secrets = append(secrets, base64.StdEncoding.EncodeToString(accountKey(account)))
	}
	return secrets
}

// InstallConfig returns the fields of an install-config that depend on the cloud.
func (s *Server) InstallConfig(shape cloudtest.Shape) string {
	config := fmt.Sprintf("platform:\n  azure:\n    cloudName: %s\n    region: %s\n    baseDomainResourceGroupName: %s\n", s.cloud.name, s.Region(), ZoneGroup)
	if shape.SharedNetwork {
		config += `    networkResourceGroupName: net-rg
    virtualNetwork: shared-vnet
    controlPlaneSubnet: control-subnet
    computeSubnet: compute-subnet
networking: {machineNetwork: [{cidr: 10.20.0.0/16}]}
`
	}
	if shape.Small {
		return config + `controlPlane: {name: master, replicas: 1, platform: {azure: {zones: ["1"]}}}
compute: [{name: worker, replicas: 0, platform: {azure: {zones: ["1"]}}}]
`
	}
	return config + "controlPlane: {name: master}\ncompute: [{name: worker}]\n"
}
