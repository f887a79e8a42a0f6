package none

import (
	"maps"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

const authDir = bootstrap.AssetDir + "auth/"

func kubeconfig(cluster platform.Cluster, host, user, pair string, signers ...string) pki.Kubeconfig {
	return pki.Kubeconfig{
		Cluster: cluster.Config.Metadata.Name, Server: manifests.APIURL(host), CA: cluster.PKI.Bundle(signers...),
		User: user, Pair: cluster.PKI[pair],
	}
}

func authFiles(cluster platform.Cluster) ([]ignition.File, error) {
	internal := manifests.InternalAPIHost(cluster.Config)
	kubeconfigs := map[string]pki.Kubeconfig{
		"kubeconfig":          kubeconfig(cluster, internal, "admin", adminClient, servingSigners...),
		"kubeconfig-kubelet":  kubeconfig(cluster, internal, "kubelet", kubeletClient, servingSigners...),
		"kubeconfig-loopback": kubeconfig(cluster, "localhost", "loopback", adminClient, localhostSigner),
	}
	var files []ignition.File
	for _, name := range slices.Sorted(maps.Keys(kubeconfigs)) {
		text, err := kubeconfigs[name].YAML()
		if err != nil {
			return nil, err
		}
		files = append(files, bootstrap.File(authDir+name, 0o600, text))
	}
	return files, nil
}
