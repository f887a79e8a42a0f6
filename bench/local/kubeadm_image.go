//go:build linux

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"slipway/internal/platform/local"
	"slipway/internal/platform/local/image"
)

const (
	repository = "localhost/kubeadm"
	version    = "v" + image.KubernetesVersion
	// kubeProxy is where kubeadm's DaemonSet looks for the program.
	kubeProxy = "/usr/local/bin/kube-proxy"
)

// kubeadm is the node image with kubeadm added, and with container images of
// the same programs under the names that it expects, so that it pulls nothing.
type kubeadm struct {
	scratch     string
	image       image.Image
	nodeProgram string
}

func prepareKubeadm(ctx context.Context, base image.Image) (*kubeadm, error) {
	nodeProgram, err := local.NodeProgram()
	if err != nil {
		return nil, err
	}
	scratch := filepath.Join(string(local.DefaultHome()), "bench")
	k := &kubeadm{scratch, image.Image(filepath.Join(scratch, "image")), nodeProgram}
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700), base.Clone("/", string(k.image))); err != nil {
		return nil, err
	}
	downloads, err := image.Fetch(ctx, filepath.Join(scratch, "programs"), []string{"kubeadm"})
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		k.image.Install(downloads, []string{"kubeadm"}),
		k.image.Install(filepath.Dir(nodeProgram), []string{"slipway-node"}),
		os.Link(k.image.Path("/usr/bin/kube-proxy"), k.image.Path(kubeProxy)))
	if err != nil {
		return nil, err
	}
	container := func(name, program string, tools ...string) image.Container {
		return image.Container{Name: repository + "/" + name + ":" + version, Command: []string{program}, Tools: tools}
	}
	return k, k.image.Preload(ctx, []image.Container{
		container("etcd", "/usr/bin/slipway-node"),
		container("kube-apiserver", "/usr/bin/kube-apiserver"),
		container("kube-controller-manager", "/usr/bin/kube-controller-manager"),
		container("kube-scheduler", "/usr/bin/kube-scheduler"),
		container("kube-proxy", kubeProxy, "/usr/sbin/nft"),
		container("coredns", "/usr/bin/coredns"),
	})
}

func (k *kubeadm) remove() { os.RemoveAll(k.scratch) }
