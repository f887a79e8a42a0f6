package install

import (
	"context"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/kube"
	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
	"slipway/internal/wait"
	"slipway/internal/workdir"
)

const statusTimeout = 3 * time.Second

// Status is where a cluster stands.
type Status struct {
	Name     string                     `json:"name"`
	InfraID  string                     `json:"infraID"`
	Platform installconfig.PlatformName `json:"platform"`
	Phase    Phase                      `json:"phase"`
	Machines []platform.Machine         `json:"machines"`
	// API is missing until there is a cluster to ask.
	API *APIStatus `json:"api,omitempty"`
}

// APIStatus is what the cluster says of itself.
type APIStatus struct {
	URL string `json:"url"`
	// Problem says why there was no answer.
	Problem string `json:"problem,omitempty"`
	// Bootstrap says what a bootstrap that is not complete waits for, or why it failed.
	Bootstrap string `json:"bootstrap,omitempty"`
	// Ready tells for each node whether it is.
	Ready map[string]bool `json:"ready,omitempty"`
	// Misplaced tells of each way in which a cloud's master is not what the cluster takes it for.
	Misplaced []string `json:"misplaced,omitempty"`
}

// Phase is the furthest that commands have taken a directory's cluster.
type Phase string

func (s State) phase() Phase {
	switch progress := s.Progress; {
	case progress.Destroyed:
		return "destroyed"
	case progress.InstallComplete:
		return "installed"
	case progress.BootstrapComplete:
		return "bootstrapped"
	case progress.InfrastructureStarted:
		return "bootstrapping"
	case s.BootstrapDigest != "":
		return "ignition-configs"
	default:
		return "manifests"
	}
}

// ReadStatus asks the state, the platform and the cluster. It works while another command holds the directory.
func ReadStatus(ctx context.Context, path string) (*Status, error) {
	dir, err := readCluster(ctx, path)
	if err != nil {
		return nil, err
	}
	state := dir.State
	status := &Status{Name: state.Name, InfraID: state.InfraID, Platform: state.Platform, Phase: state.phase(), Machines: []platform.Machine{}}
	provisioner, ours := platforms[state.Platform].(platform.Provisioner)
	if ours && state.Progress.Live() {
		machines, err := provisioner.Machines(ctx, state.cluster())
		if err != nil {
			return nil, err
		}
		status.Machines = append(status.Machines, machines...)
	}
	if state.Progress.Live() || !ours && state.BootstrapDigest != "" {
		status.API = askAPI(ctx, filepath.Join(path, assets.KubeconfigPath), state, status.Machines)
	}
	return status, nil
}

func readCluster(ctx context.Context, path string) (*workdir.Snapshot[State], error) {
	dir, err := workdir.Read[State](ctx, path)
	if err == nil && !dir.HasState() {
		return nil, noCluster(path)
	}
	return dir, err
}

func askAPI(ctx context.Context, kubeconfig string, state State, machines []platform.Machine) *APIStatus {
	api, err := kube.Open(kubeconfig)
	if err != nil {
		return &APIStatus{Problem: err.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	nodes, err := kube.Get[corev1.NodeList](ctx, api, kube.Nodes)
	if err != nil {
		return &APIStatus{URL: api.Server, Problem: err.Error()}
	}
	status := &APIStatus{URL: api.Server, Ready: map[string]bool{}}
	if err := wait.BootstrapComplete(api)(ctx); err != nil && !state.Progress.BootstrapComplete {
		status.Bootstrap = err.Error()
	}
	for _, node := range nodes.Items {
		status.Ready[node.Name] = kube.NodeReady(node)
	}
	if speaker, ok := platforms[state.Platform].(cloud.Speaker); ok {
		status.Misplaced = speaker.Vocabulary().Audit(ctx, api, nodes.Items, machines)
	}
	return status
}
