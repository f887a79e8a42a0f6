package openshift

import (
	"path"
	"slices"

	"slipway/internal/manifests"
)

// Paths and flags that several renders share. Containers have the asset directory at /assets.
const (
	manifestDir = "/assets/manifests"

	// out is a render's own directory: the runner keeps the step's name in $stage.
	out = "/assets/$stage"

	cloudConfigInput = "manifests/cloud-provider-config.yaml"
	cloudConfig      = "/assets/config-bootstrap/cloud-provider-config-generated.yaml"
	bootstrapConfigs = "/etc/kubernetes/bootstrap-configs/"
)

var (
	operatorFlags = command{"--asset-input-dir=/assets/tls", "--asset-output-dir=" + out, "--config-output-file=" + out + "/config"}
	gateFlags     = command{"--rendered-manifest-files=" + manifestDir, "--payload-version=$version"}
	profileFlags  = command{"--rendered-manifest-dir=" + manifestDir, "--payload-version=$version", "--cluster-profile=self-managed-high-availability"}

	// prepared is what every render needs.
	prepared = []string{"pull-images", "openshift-manifests"}
	// gated is for those that read the FeatureGate or all of manifests/, since api-bootstrap rewrites that file.
	// Some of them refuse two different copies of an object, so it is also for those whose output a user may have a copy of.
	gated = []string{"api-bootstrap"}
)

// renderSteps run the release's own programs to make the control plane's manifests.
func renderSteps(s Settings) []step {
	var overridesFlag command
	if s.Version.Traits().RenderHonoursOverrides {
		overridesFlag = command{"--cluster-version-manifest-path=" + manifest(manifests.ClusterVersionPath)}
	}
	steps := []step{{
		name: "openshift-manifests",
		run:  []command{{"copy", "openshift", "manifests"}},
	}, {
		name:    "api-bootstrap",
		needs:   prepared,
		run:     render(command{image("cluster-config-api"), "/usr/bin/render", "--asset-output-dir=" + out}, profileFlags),
		outputs: []command{{"copy", "api-bootstrap/manifests", "manifests"}},
	}, {
		name:    "auth-api-bootstrap",
		needs:   prepared,
		run:     render(command{image("cluster-authentication-operator"), "render", "--asset-output-dir=" + out + "/manifests"}, profileFlags),
		outputs: []command{{"copy", "auth-api-bootstrap/manifests", "manifests"}},
	}, {
		name:  "config-bootstrap",
		needs: gated,
		run: render(operator("cluster-config-operator"), operatorFlags, gateFlags, command{
			"--skip-api-rendering",
			"--cluster-infrastructure-input-file=" + manifest(manifests.InfrastructurePath),
			"--cloud-provider-config-output-file=" + cloudConfig,
		}),
		optional: []optionalFlag{{cloudConfigInput, "--cloud-provider-config-input-file=/assets/" + cloudConfigInput}},
	}, {
		name:  "cvo-bootstrap",
		needs: gated,
		run: render(command{
			"$release", "render",
			"--output-dir=" + out,
			"--release-image=$release",
			"--feature-gate-manifest-path=" + manifest(manifests.FeatureGatePath),
		}, overridesFlag),
		outputs: []command{
			{"copy", "cvo-bootstrap/manifests", "manifests"},
			{"copy", "cvo-bootstrap/bootstrap", "bootstrap-manifests"},
			{"copy", "auth/kubeconfig-loopback", "/etc/kubernetes/kubeconfig"},
		},
	}, {
		name:  "etcd-bootstrap",
		needs: prepared,
		run: render(operator("cluster-etcd-operator"), command{
			"--asset-output-dir=" + out,
			"--cluster-configmap-file=" + manifest(manifests.ClusterConfigPath),
			"--infra-config-file=" + manifest(manifests.InfrastructurePath),
			"--network-config-file=" + manifest(manifests.NetworkPath),
			"--etcd-image=" + image("etcd"),
		}),
		outputs: []command{
			{"copy", "etcd-bootstrap/manifests", "manifests"},
			{"copy", "etcd-bootstrap/tls", "tls"},
			{"copy", "etcd-bootstrap/etc-kubernetes", "/etc/kubernetes"}, // This starts etcd.
		},
	}, {
		name:  "kube-apiserver-bootstrap",
		needs: gated,
		run: render(operator("cluster-kube-apiserver-operator"), operatorFlags, gateFlags, command{
			"--cluster-auth-file=" + manifest("cluster-authentication-02-config.yaml"),
			"--cluster-config-file=" + manifest(manifests.NetworkPath),
			"--infra-config-file=" + manifest(manifests.InfrastructurePath),
			"--manifest-etcd-server-urls=" + etcdURL,
			"--manifest-etcd-serving-ca=etcd-ca-bundle.crt",
			"--manifest-image=" + image("hyperkube"),
			"--manifest-operator-image=" + image("cluster-kube-apiserver-operator"),
			"--operand-kubernetes-version=$kubernetes_version",
		}),
		outputs: componentOutputs("kube-apiserver"),
	}, {
		name:  "kube-controller-manager-bootstrap",
		needs: gated,
		run: render(operator("cluster-kube-controller-manager-operator"), operatorFlags, gateFlags, command{
			"--cluster-config-file=" + manifest(manifests.NetworkPath),
			"--cpc-config-output-file=" + out + "/cpc-config",
			"--cluster-policy-controller-image=" + image("cluster-policy-controller"),
			"--manifest-image=" + image("hyperkube"),
		}),
		outputs: append(componentOutputs("kube-controller-manager"),
			command{"copy", "kube-controller-manager-bootstrap/cpc-config", bootstrapConfigs + "cluster-policy-controller-config.yaml"},
			command{"copy_if_present", "kube-controller-manager-bootstrap/tls", "tls"},
		),
	}, {
		name:    "kube-scheduler-bootstrap",
		needs:   gated,
		run:     render(operator("cluster-kube-scheduler-operator"), operatorFlags, command{"--manifest-image=" + image("hyperkube")}),
		outputs: componentOutputs("kube-scheduler"),
	}, {
		name:    "ingress-operator-bootstrap",
		needs:   gated,
		run:     render(command{image("cluster-ingress-operator"), "render", "--prefix=cluster-ingress-", "--output-dir=" + out}),
		outputs: []command{{"copy", "ingress-operator-bootstrap", "manifests"}},
	}, {
		name:    "node-tuning-bootstrap",
		needs:   gated,
		run:     render(command{image("cluster-node-tuning-operator"), "render", "--asset-input-dir=" + manifestDir, "--asset-output-dir=" + out}),
		outputs: []command{{"copy_if_present", "node-tuning-bootstrap", "manifests"}},
	}, {
		name:  "mco-bootstrap",
		needs: []string{"config-bootstrap"},
		run: render(command{
			"--user=0", image("machine-config-operator"), "bootstrap",
			"--dest-dir=" + out,
			"--config-file=" + manifest(manifests.ClusterConfigPath),
			"--image-references=/assets/image-references",
			"--kube-ca=/assets/tls/kube-apiserver-complete-client-ca-bundle.crt",
			"--root-ca=/assets/tls/root-ca.crt",
			"--pull-secret=" + manifest(manifests.PullSecretPath),
			"--payload-version=$version",
			"--release-image=$release",
		}),
		optional: []optionalFlag{
			{cloudConfigInput, "--cloud-config-file=" + cloudConfig},
			{"tls/cloud-ca-cert.pem", "--cloud-provider-ca-file=/assets/tls/cloud-ca-cert.pem"},
		},
		outputs: []command{{"copy", "mco-bootstrap/manifests", "manifests"}},
	}, {
		name:  "cco-bootstrap",
		needs: gated,
		run: render(command{
			"--user=0", image("cloud-credential-operator"), "render",
			"--dest-dir=" + out,
			"--manifests-dir=" + manifestDir,
			"--cloud-credential-operator-image=" + image("cloud-credential-operator"),
		}),
		// It writes no pod in Manual mode, and nothing at all without its capability.
		outputs: []command{
			{"copy_if_present", "cco-bootstrap/manifests", "manifests"},
			{"copy_if_present", "cco-bootstrap/bootstrap-manifests", "bootstrap-manifests"},
		},
	}}
	if s.inPlace() {
		steps = append(steps, kernelArguments)
	}
	return steps
}

const kernelArgumentsName = "cmdbootline-nto-bootstrap" //nolint:misspell // NTO is the node tuning operator.

// kernelArguments spares a tuned single node one reboot: this machine is that node, so it can work them out now.
var kernelArguments = step{
	name:  kernelArgumentsName,
	needs: []string{"node-tuning-bootstrap"},
	run: []command{{
		"render_on_host", "--env=CLUSTER_NODE_TUNED_BOOTSTRAP_SAFE_ENV=true", image("cluster-node-tuning-operator"), "render-bootcmd-mc",
		"--asset-input-dir=" + manifestDir,
		"--asset-output-dir=" + out,
		"--mcp-name=master",
	}},
	outputs: []command{{"copy_if_present", kernelArgumentsName, "manifests"}},
}

// manifest is where a render finds a file of either manifest directory.
func manifest(file string) string { return manifestDir + "/" + path.Base(file) }

func render(parts ...command) []command {
	return []command{append(command{"render"}, slices.Concat(parts...)...)}
}

// operator starts the render command of an image that has no entrypoint.
func operator(name string) command { return command{image(name), "/usr/bin/" + name, "render"} }

// componentOutputs are a control-plane component's objects, its static pod and that pod's configuration.
func componentOutputs(component string) []command {
	dir := component + "-bootstrap/"
	return []command{
		{"copy", dir + "manifests", "manifests"},
		{"copy", dir + "bootstrap-manifests", "bootstrap-manifests"},
		{"copy", dir + "config", bootstrapConfigs + component + "-config.yaml"},
	}
}
