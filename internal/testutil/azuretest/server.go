// Package azuretest is an Azure subscription in memory, for the real SDK clients to talk to: Entra's
// token endpoints, a Resource Manager that keeps state and enforces Azure's rules, and blob storage
// backed by Azurite. It follows Azure's documentation, and has not been compared with Azure itself.
package azuretest

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"slipway/internal/testutil/cloudtest"
)

// The one subscription, and the service principal that may use it.
const (
	Subscription = "11111111-1111-1111-1111-111111111111"
	Tenant       = "22222222-2222-2222-2222-222222222222"
	ClientID     = "33333333-3333-3333-3333-333333333333"
	ClientSecret = "dummy-azure-secret"
	// Principal is its object ID.
	Principal = "44444444-4444-4444-4444-444444444444"
)

// environment is one of Azure's clouds.
type environment struct {
	name, login, management, blobs, apps string
	audiences                            []string
	regions                              []region
}

var (
	public = environment{
		name: "AzurePublicCloud", login: "login.microsoftonline.com", management: "management.azure.com", blobs: ".blob.core.windows.net", apps: ".cloudapp.azure.com",
		audiences: []string{"https://management.core.windows.net", "https://management.azure.com"},
		regions:   []region{{Region, "Central US", true}, {"eastus", "East US", true}, {ZonelessRegion, "North Central US", false}},
	}
	government = environment{
		name: "AzureUSGovernmentCloud", login: "login.microsoftonline.us", management: "management.usgovcloudapi.net", blobs: ".blob.core.usgovcloudapi.net", apps: ".cloudapp.usgovcloudapi.net",
		audiences: []string{"https://management.core.usgovcloudapi.net", "https://management.usgovcloudapi.net"},
		regions:   []region{{GovernmentRegion, "USGov Virginia", true}, {"usgovtexas", "USGov Texas", false}},
	}
)

// Server answers for Azure's host names. Its exported methods arrange and inspect what it holds,
// under the same rules as requests but at once, and fail the test if Azure would refuse.
type Server struct {
	// Marketplace says whether BootImages lists marketplace images, as later releases do, beside the disk to copy.
	Marketplace bool
	// Announced holds API versions that providers list, but that no region has yet.
	Announced []string

	tb     testing.TB
	cloud  environment
	kinds  map[string]*kind
	proxy  *cloudtest.Proxy
	faults cloudtest.Faults
	env    []string

	mu        sync.Mutex
	behaviour cloudtest.Behaviour
	random    *rand.Rand
	serial    int
	traffic   []Exchange

	resources  map[string]*resource
	operations map[string]*operation
	failures   []lateFailure
	// pages holds the rest of each list, by skip token.
	pages map[string][]Object
	// copies holds when each copy of a blob ends, by its path in Azurite.
	copies map[string]time.Time
	// foreignAccounts are the names of storage accounts in other subscriptions.
	foreignAccounts []string
	quotas          map[string]int
	agreed          map[string]bool

	// tokens holds the audience of each token that was issued.
	tokens map[string]string
	// principals holds when each becomes known.
	principals map[string]time.Time
	denied     []string
	actions    map[string]bool

	requests, throttleEvery int
	// throttled holds when each refused request may come back.
	throttled map[string]time.Time
}

var _ cloudtest.Cloud = (*Server)(nil)

// New returns a subscription in the public cloud that holds only the zone dns-rg/example.com. It shuffles its lists.
func New(tb testing.TB) *Server {
	tb.Helper()
	return start(tb, public)
}

// NewGovernment is New in the US government's cloud.
func NewGovernment(tb testing.TB) *Server {
	tb.Helper()
	return start(tb, government)
}

func start(tb testing.TB, cloud environment) *Server {
	tb.Helper()
	s := &Server{
		tb: tb, cloud: cloud, kinds: kindsByKey(), proxy: cloudtest.NewProxy(tb),
		resources: map[string]*resource{}, operations: map[string]*operation{}, pages: map[string][]Object{}, copies: map[string]time.Time{},
		quotas: map[string]int{}, agreed: map[string]bool{}, tokens: map[string]string{}, principals: map[string]time.Time{Principal: {}},
		actions: map[string]bool{}, throttled: map[string]time.Time{},
	}
	s.env = s.credentials()
	s.Behave(cloudtest.Behaviour{Shuffle: 1})
	for _, host := range []string{public.login, government.login} {
		s.proxy.Serve(host, http.HandlerFunc(s.serveEntra))
	}
	s.proxy.Serve(cloud.management, s.faults.Wrap(dialect{s}, http.HandlerFunc(s.serveManagement)))
	for _, host := range []string{"*" + cloud.blobs, imageHost} {
		s.proxy.Serve(host, s.faults.Wrap(dialect{s}, http.HandlerFunc(s.serveBlobs)))
	}
	s.PublicZone(ZoneGroup, cloudtest.BaseDomain)
	return s
}

// Proxy is the way to the server.
func (s *Server) Proxy() *cloudtest.Proxy { return s.proxy }

// Faults sees the calls to Resource Manager and blob storage.
func (s *Server) Faults() *cloudtest.Faults { return &s.faults }

// Env is the environment of a user who has the service principal in a credentials file.
func (s *Server) Env() []string { return append(s.proxy.Env(), s.env...) }

// Setenv gives Env to this process until the test ends.
func (s *Server) Setenv() { s.proxy.Setenv(s.env...) }

// Region is the cloud's first.
func (s *Server) Region() string { return s.cloud.regions[0].name }

// Behave changes how the server answers. What lags is new principals. With no time
// scale, a long-running operation lasts until it is first polled.
func (s *Server) Behave(behaviour cloudtest.Behaviour) {
	defer s.lock()()
	s.behaviour, s.random = behaviour, rand.New(rand.NewPCG(behaviour.Shuffle, 0))
}

// lock takes the server's lock, and brings it up to the present. Nothing happens between requests.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	s.finishBy(time.Now())
	return s.mu.Unlock
}

// next returns a number that the server has not used before.
func (s *Server) next() int {
	s.serial++
	return s.serial
}
