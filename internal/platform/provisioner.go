package platform

import (
	"context"
	"net/netip"
	"time"

	"slipway/internal/kube"
	"slipway/internal/preflight"
	"slipway/internal/wait"
)

// Provisioner is a Platform that also makes the machines. Every method may be killed and
// called again. The first three get the whole cluster. The others get only its identity,
// facts and metadata, and less than that when the install directory is lost or not ours.
type Provisioner interface {
	// Preflight finds what would stop Create. It changes nothing.
	Preflight(ctx context.Context, cluster Cluster) []preflight.Check
	// Admit refuses an order that cannot be filled, or that existing machines cannot be brought to match. It changes nothing.
	Admit(ctx context.Context, order Order) error
	// Create makes what is missing and starts what is stopped.
	Create(ctx context.Context, order Order) (Changes, error)
	// DestroyBootstrap removes what only the bootstrap needed.
	DestroyBootstrap(ctx context.Context, cluster Cluster) error
	// Destroy removes everything.
	Destroy(ctx context.Context, removal Removal) (Changes, error)
	// Machines lists those that the cluster has. It is empty when there is no such cluster.
	Machines(ctx context.Context, cluster Cluster) ([]Machine, error)
	// List finds all clusters in a region, which is empty where the user named none.
	List(ctx context.Context, region string) ([]Listing, error)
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
	// Resumed says that an earlier run may have made some of it.
	Resumed bool
	// Bootstrapped forbids bringing back the bootstrap machine.
	Bootstrapped bool
	// DryRun asks for the changes without making them.
	DryRun bool
}

// Removal is what a Provisioner is asked to destroy.
type Removal struct {
	Cluster
	// DryRun asks for the changes without making them.
	DryRun bool
	// Confirm asks the user, and returns an error unless they agree.
	Confirm func(question string) error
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

	// ID is a cloud's own name for it: an instance ID, or a whole resource ID.
	ID string `json:"id,omitempty"`
	// PublicSSH is where its sshd answers from outside the cluster's network, if anywhere.
	PublicSSH netip.AddrPort `json:"publicSSH,omitzero"`
	// Zone and Type are spelt as in a Machine's provider spec.
	Zone string `json:"zone,omitempty"`
	Type string `json:"type,omitempty"`
	// Subnet holds each name by which a provider spec may refer to its subnet.
	Subnet []string `json:"subnet,omitempty"`
}

// Listing is a cluster that was found on a platform.
type Listing struct {
	Name       string `json:"name"`
	InfraID    string `json:"infraID"`
	Platform   string `json:"platform"`
	Region     string `json:"region,omitempty"`
	Machines   int    `json:"machines"`
	Running    int    `json:"running"`
	InstallDir string `json:"installDir,omitempty"`
}

// Accounts is a Provisioner whose credentials decide which account it acts in.
type Accounts interface {
	// Account returns its ID, or "" if that cannot be known.
	Account(ctx context.Context, cluster Cluster) (string, error)
}

// Consoles is a Provisioner that keeps what its machines print on their serial consoles.
type Consoles interface {
	Console(ctx context.Context, cluster Cluster, machine Machine) ([]byte, error)
}

// Milestones is a Platform whose clusters are not OpenShift, and so have their own signs of being ready.
type Milestones interface {
	BootstrapComplete(cluster Cluster, api *kube.Client) ([]wait.Condition, error)
	InstallComplete(cluster Cluster, api *kube.Client) ([]wait.Condition, error)
}
