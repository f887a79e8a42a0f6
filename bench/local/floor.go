//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/assets"
	"slipway/internal/kube"
	"slipway/internal/platform/local"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
	"slipway/internal/wait"
)

// floor is Kubernetes with nothing left to install: the nodes of a finished
// cluster, stopped and emptied. They keep their units, configs, keys and
// certificates, the kubelets' too, and their network and load balancer are up.
// There is no bootstrap node, Ignition, signing request, operator, daemon, CRD or manifest.
type floor struct {
	hub.Dir
	nodes  []plan.Node
	api    *kube.Client
	addOns map[string]object
}

// erased are what a node has learned by running, and the links that start Slipway's own services.
var erased = []string{
	"/var/lib/etcd", "/var/lib/kubelet/pods", "/var/lib/cni", "/var/log/pods", "/var/log/containers",
	"/etc/systemd/system/multi-user.target.wants/machine-config-operator.service",
	"/etc/systemd/system/sysinit.target.wants/machine-config-daemon.service",
}

// addOnPaths are all that the system pods need in an empty API.
var addOnPaths = []string{
	"/apis/rbac.authorization.k8s.io/v1/clusterroles/slipway:coredns",
	"/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/slipway:coredns",
	"/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/slipway:kube-proxy",
	"/apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/roles/slipway:add-on-volumes",
	"/apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/rolebindings/slipway:add-on-volumes",
	"/api/v1/namespaces/kube-system/serviceaccounts/coredns",
	"/api/v1/namespaces/kube-system/serviceaccounts/kube-proxy",
	"/api/v1/namespaces/kube-system/configmaps/coredns",
	"/api/v1/namespaces/kube-system/services/kube-dns",
	"/apis/apps/v1/namespaces/kube-system/daemonsets/coredns",
	"/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy",
}

// object is of any kind.
type object map[string]any

// prepareFloor takes over the running cluster of an install directory.
func prepareFloor(ctx context.Context, installDir, nodeProgram string) (*floor, error) {
	var metadata struct{ InfraID string }
	data, err := os.ReadFile(filepath.Join(installDir, assets.MetadataPath))
	if err := cmp.Or(err, json.Unmarshal(data, &metadata)); err != nil {
		return nil, err
	}
	dir := local.DefaultHome().Cluster(metadata.InfraID)
	record, errRecord := dir.Load()
	api, errAPI := kube.Open(filepath.Join(installDir, assets.KubeconfigPath))
	if err := errors.Join(errRecord, errAPI); err != nil {
		return nil, err
	}
	f := &floor{dir, record.Plan.Members(), api, map[string]object{}}
	for _, at := range addOnPaths {
		addOn, err := kube.Get[object](ctx, api, at)
		if err != nil {
			return nil, err
		}
		addOn["metadata"], f.addOns[at] = metav1.ObjectMeta{Name: path.Base(at)}, addOn
	}
	if err := f.replaceHub(ctx, nodeProgram); err != nil {
		return nil, err
	}
	return f, f.emptyNodes()
}

// replaceHub kills the hub, and with it the nodes, and starts one that has booted none.
func (f *floor) replaceHub(ctx context.Context, nodeProgram string) error {
	for {
		pid, err := f.PID()
		if err != nil {
			return err
		} else if pid == 0 {
			return f.Start(ctx, nodeProgram, netip.MustParseAddrPort(strings.TrimPrefix(f.api.Server, "https://")))
		}
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
		if err := wait.Sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}

func (f *floor) emptyNodes() error {
	var errs []error
	for _, node := range f.nodes {
		disk := hub.DiskOf(node.Name)
		for _, name := range erased {
			errs = append(errs, os.RemoveAll(f.Path(disk.Changes(), name)))
		}
		store := f.Path(disk.Store())
		errs = append(errs, os.RemoveAll(store), image.Image(f.Path(hub.ImageLink)).Clone(image.Store, store))
	}
	return errors.Join(errs...)
}

// start boots all nodes at once, creates the add-ons as soon as the API answers, and waits for their pods.
func (f *floor) start(ctx context.Context) error {
	var group errgroup.Group
	for _, node := range f.nodes {
		group.Go(func() error { return f.StartNode(ctx, node.Name, nil) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := wait.For(ctx, wait.Patiently("the floor's API", wait.APIAnswers(f.api))); err != nil {
		return err
	}
	for at, addOn := range f.addOns {
		// This fails if the API was not empty.
		group.Go(func() error { return kube.Create(ctx, f.api, path.Dir(at), addOn) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return awaitPods(ctx, f.api, 2*len(f.nodes))
}
