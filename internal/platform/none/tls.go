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

const (
	tlsDir  = bootstrap.AssetDir + "tls/"
	authDir = bootstrap.AssetDir + "auth/"
)

var servingSigners = []string{localhostSigner, serviceNetworkSigner, loadBalancerSigner}

// bundles gives the signers in each <name>-ca-bundle.crt.
var bundles = map[string][]string{
	"admin-kubeconfig":               {adminSigner},
	"aggregator":                     {aggregatorSigner},
	"kube-apiserver-complete-client": {adminSigner, kubeletSigner, controlPlaneSigner, toKubeletSigner, kubeletBootstrapSigner},
	"kube-apiserver-complete-server": servingSigners,
	"kube-apiserver-lb":              {loadBalancerSigner},
	"kube-apiserver-localhost":       {localhostSigner},
	"kube-apiserver-service-network": {serviceNetworkSigner},
	"kube-apiserver-to-kubelet":      {toKubeletSigner},
	"kube-control-plane":             {controlPlaneSigner, loadBalancerSigner, localhostSigner, serviceNetworkSigner},
	"kubelet-bootstrap-kubeconfig":   {kubeletBootstrapSigner},
	"kubelet-client":                 {kubeletSigner},
	"kubelet-serving":                {kubeletSigner},
}

// withheld lists the pairs that get no files of their own on the bootstrap node.
var withheld = []string{adminSigner, adminClient, kubeletBootstrapSigner, bootstrapSSH}

func tlsFiles(pairs pki.Set, specs []pki.Spec) ([]ignition.File, error) {
	serviceAccountPublic, err := pairs[serviceAccount].PublicPEM()
	if err != nil {
		return nil, err
	}
	files := []ignition.File{bootstrap.File(tlsDir+pki.RootCA+".crt", 0o644, pairs.Bundle(pki.RootCA))}
	add := func(name string, data []byte) { files = append(files, bootstrap.File(tlsDir+name, 0o600, data)) }

	add(serviceAccount+".pub", serviceAccountPublic)
	add(pki.ConfigServer+".key", pairs[pki.ConfigServer].Key)
	add(pki.ConfigServer+".crt", pairs.Bundle(pki.ConfigServer))
	for _, spec := range specs {
		if slices.Contains(withheld, spec.Name) {
			continue
		}
		add(spec.Name+".key", pairs[spec.Name].Key)
		switch {
		case slices.Contains(servingSigners, spec.Signer):
			add(spec.Name+".crt", pairs.Bundle(spec.Name, spec.Signer))
		case spec.Lifetime > 0:
			add(spec.Name+".crt", pairs.Bundle(spec.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bundles)) {
		add(name+"-ca-bundle.crt", pairs.Bundle(bundles[name]...))
	}
	return files, nil
}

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
