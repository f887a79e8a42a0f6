// Package cloudtest holds what the clouds' stand-ins share: a proxy that answers for a cloud's
// real host names, a layer that records and spoils calls, and the interface that test/cloud runs on.
package cloudtest

import "time"

// Cloud is a stand-in for one account of a cloud, with a public zone for BaseDomain and nothing else.
// Its methods fail the test that made it. None of them passes through its Faults.
type Cloud interface {
	Proxy() *Proxy
	Faults() *Faults
	// Env is the proxy's environment with dummy credentials, and with every search for others turned off.
	Env() []string
	// Secrets lists the values in Env, and any others, that no message may show.
	Secrets() []string
	// BootImages returns CoreOS stream metadata that names an image which the stand-in has.
	BootImages() []byte
	// InstallConfig returns the fields "platform", "controlPlane" and "compute", and any others that the cloud needs.
	InstallConfig(Shape) string
	// Region is the one that InstallConfig names.
	Region() string

	// Behave changes how the stand-in answers from now on.
	Behave(Behaviour)

	// Inventory describes everything in the account, whatever its tags, in one sorted line each. It is read without
	// the product's code. It leaves out what the cloud picks by chance, such as IDs and addresses, so that two
	// accounts in which the same was done have the same lines. A duplicate resource is a duplicate line.
	Inventory() []string
	// Zones gives the zone of each machine that exists, by name, as a Machine's provider spec spells it.
	Zones() map[string]string

	// SeedNetwork makes the network, and any private zone, that a Shape with SharedNetwork names.
	SeedNetwork()
	// SeedOperators adds what the operators of a running cluster make: a router's balancer and record, volumes, a worker.
	SeedOperators(name, infraID string)
	// SeedUpstream makes a cluster as openshift-install leaves it, and returns its metadata.json.
	SeedUpstream(name, infraID string) []byte
}

// BaseDomain is the public zone of every stand-in.
const BaseDomain = "example.com"

// Shape is the sort of cluster that a test wants.
type Shape struct {
	// Small asks for the least that still takes every kind of call: one zone and one master. Otherwise the cloud's defaults apply.
	Small bool
	// SharedNetwork puts the cluster into what SeedNetwork made.
	SharedNetwork bool
}

// Behaviour is how awkward a stand-in is, within what its cloud documents. The zero value is prompt and orderly.
type Behaviour struct {
	// Shuffle, if not zero, seeds the order of every list whose order is unspecified, anew for each reply.
	Shuffle uint64
	// PageSize, if not zero, is the most items in one page.
	PageSize int
	// Lag is how long a new resource stays unknown to calls that are only eventually consistent.
	Lag time.Duration
	// TimeScale multiplies the time that the real cloud takes over each resource. At zero all is done at once.
	TimeScale float64
}

// Scaled is how long the stand-in takes over what takes the real cloud d.
func (b Behaviour) Scaled(d time.Duration) time.Duration {
	return time.Duration(float64(d) * b.TimeScale)
}
