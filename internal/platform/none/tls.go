package none

import (
	"maps"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/pki"
)

const tlsDir = bootstrap.AssetDir + "tls/"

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
