package openshift

const (
	etcdURL         = "https://localhost:2379"
	configServerPod = "machineconfigoperator-bootstrap-pod.yaml"

	// mastersPods are those that the masters must run before the bootstrap control plane may stop.
	mastersPods = "openshift-kube-apiserver/kube-apiserver,openshift-kube-scheduler/openshift-kube-scheduler," +
		"openshift-kube-controller-manager/kube-controller-manager,openshift-cluster-version/cluster-version-operator"
)

// handOverSteps run a control plane from what was rendered, and pass its work on.
func handOverSteps(s Settings, renders []string) []step {
	requiredPods, ending := mastersPods, toMasters
	if s.inPlace() {
		requiredPods, ending = "", toOwnDisk
	}
	return append([]step{{
		name:  "machine-config-server",
		needs: renders,
		run: []command{
			{"copy", "mco-bootstrap/bootstrap/manifests", "/etc/mcc/bootstrap"},
			{"copy", "manifests", "/etc/mcc/bootstrap"},
			{"copy", "image-references", "/etc/mcc/bootstrap/image-references"},
			{"copy", "auth/kubeconfig-kubelet", "/etc/mcs/kubeconfig"},
			{"copy", "tls/machine-config-server.crt", "/etc/ssl/mcs/tls.crt"},
			{"copy", "tls/machine-config-server.key", "/etc/ssl/mcs/tls.key"},
			{"mkdir", "--parents", "/etc/mcs/bootstrap"},
			{"start_platform_pods"},
			// The pod comes last: it reads all of the above once, as it starts.
			{"copy", "mco-bootstrap/bootstrap/" + configServerPod, "/etc/kubernetes/manifests/" + configServerPod},
		},
	}, {
		name: "resolve-api-url", needs: renders, advisory: true,
		run: []command{{"resolve", "$api_host"}},
	}, {
		name: "resolve-api-int-url", needs: renders, advisory: true,
		run: []command{{"resolve", "$internal_api_host"}},
	}, {
		name:  "wait-for-etcd",
		needs: []string{"machine-config-server"},
		run: []command{{
			"retry", "container", "--entrypoint=etcdctl", image("etcd"), "endpoint", "health",
			"--endpoints=" + etcdURL,
			"--cacert=/assets/tls/etcd-ca-bundle.crt",
			"--cert=/assets/tls/etcd-client.crt",
			"--key=/assets/tls/etcd-client.key",
		}},
	}, {
		name:  "cb-bootstrap",
		needs: []string{"wait-for-etcd"},
		run: []command{{
			"start_control_plane", image("cluster-bootstrap"), "start",
			"--asset-dir=/assets",
			"--tear-down-early=false",
			"--required-pods=" + requiredPods,
		}},
	}}, ending...)
}

// toMasters ends the work of a bootstrap node that is a machine of its own.
var toMasters = []step{{
	name:  "cvo-overrides",
	needs: []string{"cb-bootstrap"},
	run:   []command{{"retry", "restore_overrides"}},
}, {
	name:  "stop-machine-config-server",
	needs: []string{"cvo-overrides"},
	run:   []command{{"rm", "--force", "/etc/kubernetes/manifests/" + configServerPod}},
}, {
	name:  "wait-for-ceo",
	needs: []string{"stop-machine-config-server"},
	run: []command{{
		"container", image("cluster-etcd-operator"), "/usr/bin/cluster-etcd-operator", "wait-for-ceo", "--kubeconfig=/assets/auth/kubeconfig",
	}},
}, {
	name: "check-api-url", needs: []string{"wait-for-ceo"}, advisory: true,
	run: []command{{"probe_api", "$api_host"}},
}, {
	name: "check-api-int-url", needs: []string{"wait-for-ceo"}, advisory: true,
	run: []command{{"probe_api", "$internal_api_host"}},
}}

// toOwnDisk packs the control plane into the config that this machine will be installed with.
var toOwnDisk = []step{{
	name:  "stop-etcd",
	needs: []string{"cb-bootstrap"},
	run:   []command{{"stop_etcd"}},
}, {
	name:  "master-ignition",
	needs: []string{"stop-etcd"},
	run: []command{{"fetch_master_config"}, {"bundle_logs"}, {
		"pack_master", image("cluster-bootstrap"), "bootstrap-in-place",
		"--asset-dir=/assets",
		"--input=/assets/usr-local/lib/slipway/master.bu",
		"--output=/assets/master.ign",
	}},
}}
