package nodeconfig

import (
	"errors"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/machineconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform/local/plan"
)

const credentialsDir = "/etc/kubernetes/pki/"

const clientBundle = credentialsDir + "client-ca-bundle.crt"

func certFile(name string) string { return credentialsDir + name + ".crt" }
func keyFile(name string) string  { return credentialsDir + name + ".key" }

// Credentials are what the config server adds to a pool's rendered config,
// with the daemon's unit. They stay out of MachineConfigs, which many users of a cluster may read.
func Credentials(cluster plan.Plan, pool plan.Role, pairs pki.Set, pullSecret []byte) (ignition.Config, error) {
	var files []ignition.File
	var errs []error
	addSecret := func(path string, contents []byte) { files = append(files, machineconfig.File(path, 0o600, contents)) }
	addCert := func(name string) { files = append(files, machineconfig.File(certFile(name), 0o644, pairs[name].Cert)) }
	addKubeconfig := func(path, server, user string) {
		contents, err := kubeconfig(cluster, pairs, server, user).YAML()
		errs = append(errs, err)
		addSecret(path, contents)
	}

	addCert(clientSigner)
	addKubeconfig(joinKubeconfig, cluster.InternalAPI(), joiningNode)
	if len(pullSecret) > 0 {
		addSecret(pullSecretFile, pullSecret)
	}
	if pool == plan.Master {
		for _, name := range []string{ServingSigner, etcdSigner, aggregatorSigner} {
			addCert(name)
		}
		for _, name := range []string{apiServing, localhostServing, apiToKubelet, kubeletSigner, etcdMember, etcdClient, aggregatorClient} {
			addCert(name)
			addSecret(keyFile(name), pairs[name].Key)
		}
		addSecret(keyFile(serviceAccount), pairs[serviceAccount].Key)
		files = append(files, machineconfig.File(clientBundle, 0o644, pairs.Bundle(clientSigner, kubeletSigner)))
		localAPI := manifests.APIURL("127.0.0.1")
		addKubeconfig(controllerManagerKubeconfig, localAPI, controllerManagerClient)
		addKubeconfig(schedulerKubeconfig, localAPI, schedulerClient)
		addKubeconfig(operatorKubeconfig, localAPI, operatorClient)
	}
	return config(files, enabled(daemonUnitName, daemonUnit)), errors.Join(errs...)
}

// AdminKubeconfig is the administrator's, for the API at a URL.
func AdminKubeconfig(cluster plan.Plan, pairs pki.Set, server string) ([]byte, error) {
	return kubeconfig(cluster, pairs, server, admin).YAML()
}

func kubeconfig(cluster plan.Plan, pairs pki.Set, server, user string) pki.Kubeconfig {
	return pki.Kubeconfig{Cluster: cluster.Name, Server: server, CA: pairs[ServingSigner].Cert, User: user, Pair: pairs[user]}
}
