// Package awstest stands in for AWS. moto keeps the resources; a strict layer in front of it adds
// what AWS documents and moto lacks, and hides moto's own quirks.
package awstest

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"slipway/internal/testutil/cloudtest"
)

// The dummy credentials in Env. Any others are taken too, since only the signatures of presigned URLs are checked.
const (
	AccessKeyID     = "AKIASTANDIN000000000"
	SecretAccessKey = "stand-in-secret-access-key-0000000000000"
)

// homeRegion is where the global services live.
const homeRegion = "us-east-1"

// Account is one AWS account, apart from all others. It is cheap to make.
type Account struct {
	tb         testing.TB
	id, region string
	moto       *moto
	proxy      *cloudtest.Proxy
	faults     cloudtest.Faults

	// mu is held for the whole of a call, so that its checks and its effect are one step.
	mu        sync.Mutex
	behaviour cloudtest.Behaviour
	// reads holds what moto has said since it was last changed, by service.
	reads map[string]map[string]reply
	// made is what moto does not keep about a resource, by ID.
	made    map[string]*resource
	chores  []chore
	tokens  map[string]receipt
	cursors []*node
	replies uint64
	// buckets gives the names of the account's buckets by their names in moto.
	buckets map[string]string
	denied  []string
	quotas  map[string]float64
	// rewordings are by operation, and placements by name.
	rewordings map[string]*strings.Replacer
	placements map[string]*node
	shared     *Network
}

// resource is an entry of Account.made.
type resource struct {
	name         string
	born, ready  time.Time
	beingDeleted bool
	// owner is the NAT gateway or load balancer that an interface belongs to, and public says that it has a public address.
	owner  string
	public bool
}

var (
	_        cloudtest.Cloud = (*Account)(nil)
	accounts atomic.Int64
)

// New makes an account for clusters in us-east-1.
func New(tb testing.TB) *Account {
	tb.Helper()
	return NewIn(tb, homeRegion)
}

// NewIn makes an account whose seeds, install-configs and inventory are for a region. It answers for all regions.
func NewIn(tb testing.TB, region string) *Account {
	tb.Helper()
	a := &Account{
		tb: tb, id: fmt.Sprintf("4242%08d", accounts.Add(1)), region: region, moto: startMoto(tb), proxy: cloudtest.NewProxy(tb),
		reads: map[string]map[string]reply{}, made: map[string]*resource{}, tokens: map[string]receipt{}, buckets: map[string]string{}, quotas: defaultQuotas(),
		rewordings: map[string]*strings.Replacer{}, placements: map[string]*node{},
	}
	a.proxy.Serve("*.amazonaws.com", a.faults.Wrap(dialect{a}, dialect{a}))
	a.SeedZone(cloudtest.BaseDomain)
	return a
}

// Proxy answers for AWS's hosts.
func (a *Account) Proxy() *cloudtest.Proxy { return a.proxy }

// Faults records and spoils the calls that come through the proxy.
func (a *Account) Faults() *cloudtest.Faults { return &a.faults }

// Region is the one that the account was made for.
func (a *Account) Region() string { return a.region }

// Secrets includes the mark of a presigned URL, which is as good as a key while it lasts.
func (a *Account) Secrets() []string { return []string{SecretAccessKey, signatureParam} }

// Env is for a child process.
func (a *Account) Env() []string { return append(a.proxy.Env(), credentials()...) }

// Setenv sends this process's SDK clients to the account until the test ends.
func (a *Account) Setenv() {
	a.proxy.Setenv(append(credentials(), "AWS_SESSION_TOKEN=", "AWS_PROFILE=")...)
}

// credentials leave an SDK nowhere else to look.
func credentials() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + SecretAccessKey,
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

// Behave changes how the account answers from now on.
func (a *Account) Behave(behaviour cloudtest.Behaviour) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.behaviour = behaviour
}

// Reword replaces texts, given as pairs of old and new, in all replies to an operation from now on.
// It is for what AWS says in accounts unlike this one.
func (a *Account) Reword(operation string, pairs ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.rewordings[operation] = strings.NewReplacer(pairs...)
}
