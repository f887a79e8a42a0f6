package platform

import (
	"context"
	"net/netip"
	"time"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

// Provisioner is a Platform that also makes the machines. Every method may be
// killed and called again. Apart from Admit and Create, they use only the cluster's
// identity and facts; the facts are missing when the install directory is lost.
type Provisioner interface {
	// Preflight finds what would stop Create on any cluster. It changes nothing.
	Preflight(ctx context.Context) error
	// Admit refuses an order that a cluster's existing machines cannot be brought to match. It changes nothing.
	Admit(ctx context.Context, order Order) error
	// Create makes what is missing and starts what is stopped.
	Create(ctx context.Context, order Order) error
	// DestroyBootstrap removes what only the bootstrap needed.
	DestroyBootstrap(ctx context.Context, cluster Cluster) error
	// Destroy removes everything.
	Destroy(ctx context.Context, cluster Cluster) error
	// Machines lists those that the cluster has. It is empty when there is no such cluster.
	Machines(ctx context.Context, cluster Cluster) ([]Machine, error)
	// List finds all clusters on the platform.
	List(ctx context.Context) ([]Listing, error)
}

// Order is what a Provisioner is asked to create.
type Order struct {
	Cluster
	// InstallDir is an absolute path, recorded so that a cluster can be traced to its directory.
	InstallDir string
	// Kubeconfig is the path of the administrator's.
	Kubeconfig string
	// Ignition holds the effective configs by role: "bootstrap", "master" and "worker".
	Ignition map[string][]byte
	// Timeout, if not zero, replaces the limit of any wait.
	Timeout time.Duration
	// Bootstrapped forbids bringing back the bootstrap machine.
	Bootstrapped bool
}

// MachineState says whether a machine is up.
type MachineState string

// The states of a machine.
const (
	Running MachineState = "running"
	Stopped MachineState = "stopped"
	Failed  MachineState = "failed"
)

// Machine is one machine of a cluster.
type Machine struct {
	Name    string       `json:"name"`
	Role    string       `json:"role"`
	Address netip.Addr   `json:"address"`
	State   MachineState `json:"state"`
	// Reason says why it failed.
	Reason string `json:"reason,omitempty"`
}

// Listing is a cluster that was found on a platform.
type Listing struct {
	Name       string `json:"name"`
	InfraID    string `json:"infraID"`
	Platform   string `json:"platform"`
	Machines   int    `json:"machines"`
	Running    int    `json:"running"`
	InstallDir string `json:"installDir,omitempty"`
}

// Milestones is a Platform whose clusters are not OpenShift, and so have their own signs of being ready.
type Milestones interface {
	BootstrapComplete(cluster Cluster, api *kube.Client) ([]wait.Condition, error)
	InstallComplete(cluster Cluster, api *kube.Client) ([]wait.Condition, error)
}
