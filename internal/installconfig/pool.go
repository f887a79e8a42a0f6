package installconfig

import (
	"iter"

	"slipway/internal/document"
)

// The names of the machine pools.
const (
	MasterPool  = "master"
	ArbiterPool = "arbiter"
	WorkerPool  = "worker"
)

// MachinePool is a group of like machines.
type MachinePool struct {
	// Name is the pool's role: master, arbiter or worker.
	Name string `json:"name"`
	// Replicas is the number of machines. The default is 3 masters, 1 arbiter
	// and 3 workers, or 2 workers on the local platform.
	Replicas int `json:"replicas"`
	// Architecture is the machines' CPU architecture, the same in every pool.
	// The default is amd64, or this machine's on the local platform.
	Architecture Architecture `json:"architecture"`
	// Hyperthreading is Disabled to turn off simultaneous multithreading. The default is Enabled.
	Hyperthreading Toggle `json:"hyperthreading"`
	// Platform holds a cloud's settings for these machines.
	Platform PoolPlatform `json:"platform"`
}

// PoolPlatform holds a platform's settings for one pool.
type PoolPlatform struct {
	// AWS holds the settings of the pool's instances. They outrank platform.aws.defaultMachinePlatform.
	AWS *AWSPool `json:"aws,omitempty"`
	// Azure holds the settings of the pool's virtual machines. They outrank platform.azure.defaultMachinePlatform.
	Azure *AzurePool `json:"azure,omitempty"`
}

// ControlPlane is the pool of masters.
type ControlPlane struct {
	MachinePool
	// Schedulable lets ordinary pods run on the masters. By default they do only when there are no workers.
	Schedulable *bool `json:"schedulable,omitempty"`
	// Fencing lets each of two masters power the other off. Two masters without an arbiter need it.
	Fencing *Fencing `json:"fencing,omitempty"`
}

// Fencing holds what two masters need to power each other off.
type Fencing struct {
	// Credentials has one entry for each master.
	Credentials []FencingCredential `json:"credentials,omitempty"`
}

// FencingCredential gives access to one master's baseboard management controller (BMC).
type FencingCredential struct {
	// HostName is the master's host name.
	HostName string `json:"hostName"`
	// Address is the BMC's Redfish URL.
	Address string `json:"address"`
	// Username is the BMC account.
	Username string `json:"username"`
	// Password is that account's password.
	Password string `json:"password"`
	// CertificateVerification is Disabled to accept any certificate from the BMC. The default is Enabled.
	CertificateVerification Toggle `json:"certificateVerification,omitempty"`
}

// pools yields every machine pool with its path.
func (c *Config) pools() iter.Seq2[string, MachinePool] {
	return func(yield func(string, MachinePool) bool) {
		if !yield("controlPlane", c.ControlPlane.MachinePool) || c.Arbiter != nil && !yield("arbiter", *c.Arbiter) {
			return
		}
		for i, pool := range c.Compute {
			if !yield(document.Index("compute", i), pool) {
				return
			}
		}
	}
}
