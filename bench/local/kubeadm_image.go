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
)

// kubeadm is the node image with kubeadm added, and with container images of
// the same programs under the names that it expects, so that it pulls nothing.
type kubeadm struct {
	scratch     string
	image       image.Image
	nodeProgram string
}

func prepareKubeadm(ctx context.Context) (*kubeadm, error) {
	base, errBase := local.BuildImage(ctx)
	nodeProgram, errProgram := local.NodeProgram()
	if err := errors.Join(errBase, errProgram); err != nil {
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
	if err := errors.Join(k.image.Install(downloads, []string{"kubeadm"}), k.image.Install(filepath.Dir(nodeProgram), []string{"slipway-node"})); err != nil {
		return nil, err
	}
	container := func(name, program string, tools ...string) image.Container {
		return image.Container{Name: repository + "/" + name + ":" + version, Command: []string{"/usr/bin/" + program}, Tools: tools}
	}
	return k, k.image.Preload(ctx, []image.Container{
		container("etcd", "slipway-node"),
		container("kube-apiserver", "kube-apiserver"),
		container("kube-controller-manager", "kube-controller-manager"),
		container("kube-scheduler", "kube-scheduler"),
		container("kube-proxy", "kube-proxy", "/usr/sbin/nft"),
		container("coredns", "coredns"),
	})
}

func (k *kubeadm) remove() { os.RemoveAll(k.scratch) }
