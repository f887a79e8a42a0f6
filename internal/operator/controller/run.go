// Package controller is the machine config operator of a local cluster. It
// runs on every master: all serve configs to new nodes, and the leader runs the controllers.
//
//	render    MachineConfigs and tunings → each pool's target
//	rollout   a pool's target → its nodes' desired configs, and its status
//	drain     a daemon's request → a cordoned, empty node
//	topology  the plan and the Scheduler → nodes' certificates, roles and taints
package controller

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"slipway/internal/platform/local/seed"
	"slipway/internal/wait"
)

// Run serves configs at an address, and runs the controllers while it is the leader, until ctx ends.
func Run(ctx context.Context, kubeconfig, address string) error {
	log.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := wait.ForPath(ctx, kubeconfig, seed.PoolsPath); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	config, errConfig := clientcmd.BuildConfigFromFlags("", kubeconfig)
	self, errSelf := os.Hostname()
	if err := errors.Join(errConfig, errSelf, clientgoscheme.AddToScheme(scheme), configv1.Install(scheme), mcfgv1.Install(scheme)); err != nil {
		return err
	}
	config.QPS = -1 // The API server's own fairness rules pace us.
	m, err := manager.New(config, manager.Options{
		Scheme:         scheme,
		LeaderElection: true, LeaderElectionNamespace: seed.Namespace, LeaderElectionID: "machine-config-controller",
		LeaderElectionReleaseOnCancel: true,
		Metrics:                       metrics.Options{BindAddress: "0"},
		Cache: cache.Options{
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject:         map[client.Object]cache.ByObject{&corev1.ConfigMap{}: {Namespaces: map[string]cache.Config{seed.Namespace: {}}}},
		},
	})
	if err != nil {
		return err
	}
	api := cluster{Client: m.GetClient(), live: m.GetAPIReader(), self: self}
	if err := errors.Join(m.Add(server{api, address}), addRender(m, api), addRollout(m, api), addDrain(m, api), addTopology(m, api)); err != nil {
		return err
	}
	return m.Start(ctx)
}
