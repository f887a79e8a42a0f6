package validate_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/validate"
)

const (
	configV1     = "config.openshift.io/v1"
	operatorV1   = "operator.openshift.io/v1"
	mcfgV1       = "machineconfiguration.openshift.io/v1"
	forWorkers   = `machineConfigPoolSelector: {matchLabels: {pools.operator.machineconfiguration.openshift.io/worker: ""}}`
	infraConfigs = `machineConfigSelector: {matchExpressions: [{key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra]}]}`
)

func object(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n", apiVersion, kind, name, rest)
}

func machineConfig(name, role, spec string) string {
	return object(mcfgV1, "MachineConfig", name+", labels: {machineconfiguration.openshift.io/role: "+role+"}", "spec: {"+spec+"}")
}

func kubeletConfig(name, spec string) string {
	return object(mcfgV1, "KubeletConfig", name, "spec: {"+forWorkers+", "+spec+"}")
}

func runtimeConfig(settings string) string {
	return object(mcfgV1, "ContainerRuntimeConfig", "a", "spec: {"+forWorkers+", containerRuntimeConfig: {"+settings+"}}")
}

func pool(spec string) string {
	return object(mcfgV1, "MachineConfigPool", "infra", "spec: {"+spec+"}")
}

func check(t *testing.T, text string, opts validate.Options) validate.Result {
	t.Helper()
	documents, findings := document.Parse("a.yaml", []byte(text))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	if opts.Target.Release == 0 {
		opts.Target.Release = release.V420
	}
	return validate.Documents(documents, opts)
}

// scenario holds, for each finding in order, what "severity field: problem; fix" starts with.
type scenario struct {
	text string
	opts validate.Options
	want []string
}

func run(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			findings := check(t, s.text, s.opts).Findings
			if len(findings) != len(s.want) {
				t.Fatalf("got %d findings, want %d:\n%v", len(findings), len(s.want), findings)
			}
			for i, f := range findings {
				if got := fmt.Sprintf("%s %s: %s; %s", f.Severity, f.Field, f.Problem, f.Fix); !strings.HasPrefix(got, s.want[i]) {
					t.Errorf("got  %s\nwant %s", got, s.want[i])
				}
			}
		})
	}
}

func finds(text string, want ...string) scenario { return scenario{text: text, want: want} }

func (s scenario) on(version release.Version, featureSet configv1.FeatureSet) scenario {
	s.opts.Target = schema.Target{Release: version, FeatureSet: featureSet}
	return s
}

func (s scenario) installing(config installconfig.Config) scenario {
	s.opts.Config = &config
	return s
}

func TestCustomKinds(t *testing.T) {
	scheduler := func(spec string) string { return object(configV1, "Scheduler", "cluster", "spec: {"+spec+"}") }
	ingress := func(spec string) string {
		return object(operatorV1, "IngressController", "default, namespace: openshift-ingress-operator", "spec: {"+spec+"}")
	}
	customized := scheduler("profileCustomizations: {dynamicResourceAllocation: Enabled}")
	stream := pool(infraConfigs + ", osImageStream: {name: rhel-10}")
	run(t, map[string]scenario{
		"valid, with a null": finds(scheduler("mastersSchedulable: true, policy: null")),
		"misspelt":           finds(scheduler("masterSchedulable: true"), "error spec.masterSchedulable: is not a known field; did you mean mastersSchedulable?"),
		"slipped out of Ignition": finds(machineConfig("a", "worker", "fips: false, storage: {}, kernelType: default"),
			"error spec.storage: is not a known field; check its indentation: there is a field spec.config.storage"),
		"quoted boolean":  finds(scheduler(`mastersSchedulable: "true"`), "error spec.mastersSchedulable: is text; make it true or false, without quotes"),
		"number for enum": finds(scheduler("profile: 1"), "error spec.profile: is not text; put it in quotes"),
		"enum":            finds(scheduler("profile: noscoring"), "error spec.profile: is not an allowed value; did you mean NoScoring?"),
		"required":        finds(object(configV1, "Scheduler", "cluster", ""), "error spec: is missing; see `slipway explain scheduler.spec"),
		"pattern": finds(object(configV1, "ImageDigestMirrorSet", "a", "spec: {imageDigestMirrors: [{source: 'https://a'}]}"),
			"error spec.imageDigestMirrors[0].source: should match"),
		"list keys": finds(object(configV1, "ImageDigestMirrorSet", "a", "spec: {imageDigestMirrors: [{source: a.io, mirrors: [b.io, b.io]}]}"),
			"error spec.imageDigestMirrors[0].mirrors[1]: repeats an earlier item"),
		"CEL": finds(object(operatorV1, "Network", "cluster", "spec: {defaultNetwork: {ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 10.0.0.0/31}}}}"),
			"error spec.defaultNetwork.ovnKubernetesConfig.ipv4.internalJoinSubnet: subnet must be in the range"),
		"scale":        finds(ingress("replicas: -1"), "error spec.replicas: should be from 0"),
		"name":         finds(machineConfig("99_chrony", "worker", "fips: true"), "error metadata.name: a lowercase RFC 1123 subdomain"),
		"no namespace": finds(object(operatorV1, "IngressController", "default", ""), "warning metadata.namespace: is missing"),
		"status": finds(object(configV1, "Infrastructure", "cluster", "spec: {}\nstatus: {infrastructureTopology: HighlyAvailble}"),
			"warning status.infrastructureTopology: is not an allowed value; did you mean HighlyAvailable?"),

		"another feature set's field": finds(customized, "warning spec.profileCustomizations: is not in the feature set Default"),
		"its own feature set's field": finds(customized).on(release.V420, configv1.TechPreviewNoUpgrade),
		"a later release's field":     finds(stream, "error spec.osImageStream: is not a field in release 4.20; it needs release 4.22"),
		"its own release's field":     finds(stream).on(release.V422, ""),
		"another feature set's kind":  finds(object("config.openshift.io/v1alpha1", "Backup", "a", "spec: {etcd: {}}"), "warning kind: is not in the feature set Default"),
		"a later release's kind":      finds(object(mcfgV1, "OSImageStream", "cluster", ""), "error kind: is not served by release 4.20 in this API version; it needs release 4.22"),
		"wrong version":               finds(object("config.openshift.io/v2", "Proxy", "cluster", ""), "error apiVersion: is not served by release 4.20; use config.openshift.io/v1"),

		"provider spec": finds(object("machine.openshift.io/v1beta1", "MachineSet", "a, namespace: b",
			"spec: {template: {spec: {providerSpec: {value: {kind: AWSMachineProviderConfig, instanceTyp: m5.large, blockDevices: [{ebs: {volumeSize: 120Gi}}]}}}}}"),
			"error spec.template.spec.providerSpec.value.blockDevices[0].ebs.volumeSize: is text",
			"error spec.template.spec.providerSpec.value.instanceTyp: is not a known field; did you mean instanceType?"),
		"provider spec that works": finds(object("machine.openshift.io/v1beta1", "Machine", "a, namespace: b",
			"spec: {providerSpec: {value: {kind: AzureMachineProviderSpec, VMSize: a, sshPrivateKey: ''}}}"),
			"warning spec.providerSpec.value.VMSize: is in the wrong letter case", "warning spec.providerSpec.value.sshPrivateKey: is not a known field"),

		"namesake with a namespace": finds(scheduler("")+object(configV1, "Scheduler", "cluster, namespace: a", "spec: {}"),
			"error metadata.name: Scheduler cluster is also defined at a.yaml:2:1"),
		"namesakes in two namespaces": finds(ingress("") + object(operatorV1, "IngressController", "default, namespace: a", "")),
		"too large to store":          finds(machineConfig("a", "worker", "osImageURL: "+strings.Repeat("a", 2<<20)), "warning : is larger than 1.5 MiB"),
		"too large to send":           finds(machineConfig("a", "worker", "osImageURL: "+strings.Repeat("a", 3<<20)), "error : is larger than the 3 MiB"),
	})
}

func TestBuiltInAndUnknownKinds(t *testing.T) {
	run(t, map[string]scenario{
		"valid":      finds(object("rbac.authorization.k8s.io/v1", "ClusterRole", "'system:a'", "rules: [{verbs: [get]}]")),
		"misspelt":   finds(object("apps/v1", "Deployment", "a", "spec: {replica: 1}"), "error spec.replica: is not a known field; did you mean replicas?"),
		"wrong type": finds(object("v1", "ConfigMap", "a", "data: {port: 80}"), "error data.port: is a number, not text"),
		"not base64": finds(object("v1", "Secret", "a", "data: {password: hunter2!}"), "error data.password: is not in the format"),
		"metadata":   finds(object("v1", "Namespace", "a, lables: {}", ""), "error metadata.lables: is not a known field; did you mean labels?"),
		"a definition": finds(object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a.b.io",
			"spec: {versions: [{schema: {openAPIV3Schema: {properties: {a: {type: string, default: x}}, additionalProperties: false}}}]}")),
		"removed version":    finds(object("policy/v1beta1", "PodDisruptionBudget", "a", ""), "error apiVersion: is not served for this kind; use policy/v1"),
		"misspelt kind":      finds(object(mcfgV1, "MachineConfg", "a", ""), "warning kind: is not known, and is not checked; did you mean MachineConfig?"),
		"kind in lower case": finds(object(mcfgV1, "machineconfig", "a", ""), "error kind: is not a kind that a cluster could have; did you mean MachineConfig?"),
		"full-width kind":    finds(object("v1", "\uff30\uff4f\uff44", "a", ""), "error kind: is not a kind that a cluster could have; write it in ASCII"),
		"wrong group":        finds(object("v1", "Deployment", "a", ""), "warning apiVersion: is not known for this kind, which is not checked; did you mean apps/v1?"),
		"misspelt group":     finds(object("machineconfiguration.openshift.com/v1", "MachineConfig", "a", ""), "warning apiVersion: is not known for this kind"),
		"a namesake":         finds(object("serving.knative.dev/v1", "Service", "a", "spec: {anything: 1}")),
		"an OpenShift namesake": finds(object("imageregistry.operator.openshift.io/v1", "Config", "cluster", "spec: {replicas: 2}") +
			object("samples.operator.openshift.io/v1", "Config", "cluster", "") + object("project.openshift.io/v1", "Project", "a", "") +
			object("authorization.openshift.io/v1", "RoleBinding", "a", "") + object("image.openshift.io/v1", "Image", "a", "")),
	})
	result := check(t, object("a.io/v1", "Widget", "a", "")+object("a.io/v1", "Widget", "b", "")+object("v1", "Namespace", "a", ""), validate.Options{})
	if result.Objects != 3 || len(result.Unknown) != 1 || result.Unknown["Widget"] != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestPools(t *testing.T) {
	var amd64, fips installconfig.Config
	amd64.ControlPlane.Architecture, fips.FIPS = installconfig.AMD64, true
	swap, two := kubeletConfig("a", "kubeletConfig: {failSwapOn: false}"), kubeletConfig("a", "logLevel: 2")+kubeletConfig("b", "logLevel: 3")
	number := kubeletConfig("a", "kubeletConfig: {systemReserved: {cpu: 1}}")
	cgroups := kubeletConfig("a", "kubeletConfig: {systemReservedCgroup: /a, systemCgroups: /b}")
	file := func(path string) string {
		return "config: {ignition: {version: 3.5.0}, storage: {files: [{path: " + path + ", contents: {source: 'data:,'}}]}}"
	}
	run(t, map[string]scenario{
		"a custom pool":  finds(pool(infraConfigs+", maxUnavailable: 10%") + machineConfig("a", "infra", "fips: true")),
		"no such pool":   finds(machineConfig("a", "wroker", "fips: true"), "warning metadata.labels.machineconfiguration.openshift.io/role: no pool selects"),
		"no role":        finds(object(mcfgV1, "MachineConfig", "a", "spec: {fips: true}"), "warning metadata.labels: no pool selects"),
		"no spec":        finds(machineConfig("a", "worker", ""), "warning spec: is missing or empty"),
		"no inheritance": finds(pool("machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: infra}}"), "error spec.machineConfigSelector: does not select"),
		"quoted count":   finds(pool(infraConfigs+`, maxUnavailable: "2"`), "error spec.maxUnavailable: is neither a count"),
		"fraction":       finds(pool(infraConfigs+", maxUnavailable: 0.5"), "error spec.maxUnavailable: is a fraction"),
		"zero":           finds(pool(infraConfigs+", maxUnavailable: 0"), "warning spec.maxUnavailable: is zero"),
		"operator": finds(pool(infraConfigs+", nodeSelector: {matchExpressions: [{key: a, operator: Has}]}"),
			"error spec.nodeSelector.matchExpressions[0].operator: not a valid selector operator"),
		"one fault in two pools": finds(pool(infraConfigs)+machineConfig("a", "worker", file("/a"))+machineConfig("b", "worker", file("/a/b")),
			"error spec.config.storage.files[0].path: is below /a"),
		"wrong type, said once": finds(machineConfig("a", "worker", "fips: 1"), "error spec.fips: is a whole number"),

		"kernel":                 finds(machineConfig("a", "worker", "kernelType: 64k-pages"), "error spec.kernelType: is not built for amd64").installing(amd64),
		"kernel of a later pool": finds(pool(infraConfigs)+machineConfig("a", "infra", "kernelType: 64k-pages"), "warning spec.kernelType").installing(amd64),
		"extension":              finds(machineConfig("a", "worker", "extensions: [wasm]")).on(release.V421, ""),
		"no arbiter":             finds(machineConfig("a", "arbiter", "kernelType: realtime"), "warning metadata.labels").installing(amd64),
		"fips in a pool":         finds(machineConfig("a", "worker", "fips: true"), "warning spec.fips: is true, but").installing(amd64),
		"fips not in one":        finds(machineConfig("a", "worker", "fips: true"), "error fips: is true, but no MachineConfig of the pool master").installing(fips),
		"removed extension":      finds(machineConfig("a", "worker", "extensions: [wasm]"), "error spec.extensions[0]: is no longer").on(release.V422, ""),

		"kubelet":                  finds(kubeletConfig("a", "kubeletConfig: {maxPods: 500, evictionHard: {memory.available: 1Gi}, syncFrequency: 1m}")),
		"kubelet key":              finds(kubeletConfig("a", "kubeletConfig: {maxPod: 500}"), "error spec.kubeletConfig.maxPod: is not a known field; did you mean maxPods?"),
		"kubelet case":             finds(kubeletConfig("a", "kubeletConfig: {MaxPods: 500}"), "warning spec.kubeletConfig.MaxPods: is in the wrong letter case"),
		"kubelet duration":         finds(kubeletConfig("a", "kubeletConfig: {syncFrequency: soon}"), "error spec.kubeletConfig.syncFrequency: is not in the format"),
		"kubelet reserved":         finds(kubeletConfig("a", "kubeletConfig: {clusterDomain: a}"), "error spec.kubeletConfig.clusterDomain: is the cluster's to set"),
		"kubelet sizing":           finds(kubeletConfig("a", "autoSizingReserved: true, kubeletConfig: {systemReserved: {cpu: '1'}}"), "error spec.kubeletConfig.systemReserved"),
		"kubelet level":            finds(kubeletConfig("a", "logLevel: 11"), "error spec.logLevel: is out of range; use 1 to 10"),
		"level 0":                  finds(kubeletConfig("a", "logLevel: 0"), "error spec.logLevel").on(release.V421, ""),
		"level 0, later":           finds(kubeletConfig("a", "logLevel: 0")).on(release.V422, ""),
		"number for text":          finds(number, "warning spec.kubeletConfig.systemReserved.cpu: is a number"),
		"number for text, earlier": finds(number, "error spec.kubeletConfig.systemReserved.cpu").on(release.V419, ""),
		"text for number":          finds(kubeletConfig("a", "kubeletConfig: {maxPods: '5'}"), "error spec.kubeletConfig.maxPods"),
		"two cgroups":              finds(cgroups),
		"two cgroups, later":       finds(cgroups, "error spec.kubeletConfig.systemReservedCgroup").on(release.V422, ""),
		"swap":                     finds(swap),
		"swap, later":              finds(swap, "error spec.kubeletConfig.failSwapOn").on(release.V421, ""),
		"empty selector":           finds(object(mcfgV1, "KubeletConfig", "a", "spec: {machineConfigPoolSelector: {}}"), "warning spec.machineConfigPoolSelector: selects no pool"),
		"two, running":             finds(two, "warning spec.machineConfigPoolSelector: selects the pool worker, as KubeletConfig a does"),
		"two, installing":          finds(two, "error spec.machineConfigPoolSelector: selects the pool worker").installing(amd64),

		"runtime": finds(runtimeConfig("pidsLimit: 20, logSizeMax: -1, overlaySize: 10Gi, logLevel: debug, defaultRuntime: crun")),
		"runtime limits": finds(runtimeConfig("pidsLimit: 19, logSizeMax: 8Ki, overlaySize: -1, logLevel: warning"),
			"error spec.containerRuntimeConfig.pidsLimit", "error spec.containerRuntimeConfig.logSizeMax",
			"error spec.containerRuntimeConfig.overlaySize", "error spec.containerRuntimeConfig.logLevel"),
	})
}

func TestGeneratedAndAllowedFiles(t *testing.T) {
	text := object(configV1, "Scheduler", "cluster", "spec: {newer: true}")
	if findings := check(t, text, validate.Options{Generated: map[string]bool{"a.yaml": true}}).Findings; len(findings) > 0 {
		t.Errorf("a generated file was checked: %v", findings)
	}
	for allowed, want := range map[string]diag.Severity{"a.yaml": diag.Warning, "b.yaml": diag.Error} {
		if findings := check(t, text, validate.Options{AllowInvalid: []string{allowed}}).Findings; len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("allowing %s: got %v, want one %s", allowed, findings, want)
		}
	}
}

func TestEverySchemaLoads(t *testing.T) {
	loaded := map[string]bool{}
	for version := release.Oldest; version <= release.Newest; version++ {
		for _, target := range schema.Targets(version) {
			for _, resource := range schema.Resources() {
				if file := resource.Files[target.String()]; file != "" && !loaded[file] {
					loaded[file] = true
					findings := check(t, object(resource.APIVersion(), resource.Kind, "cluster, namespace: a", "nonesuch: 1"), validate.Options{Target: target}).Findings
					if len(findings) == 0 || findings[0].Field != "nonesuch" {
						t.Errorf("%s: got %v", file, findings)
					}
				}
			}
		}
	}
}

func TestReportShowsLinesButNoSecrets(t *testing.T) {
	text := object("v1", "Secret", "a", "data:\n  login: hunter2!\n  pin: 73512\nstringDate:\n  user: hunter2\nname: hunter2") +
		object("storage.k8s.io/v1", "StorageClass", "a", "parameters:\n  pin: 73512") +
		object("v1", "ConfigMap", "a", "pwd: hunter2\nimmutable: maybe # hunter2") +
		object("v1", "Pod", "a", "spec:\n  containers:\n  - env:\n    - value: 73512\n    - valeu: hunter2\n    args:\n    - 73512") +
		object(configV1, "Proxy", "cluster", "spec:\n  httpProxi: http://user:hunter2@proxy") +
		object(configV1, "Build", "cluster", "spec:\n  buildOverrides: {forcePull: hunter2}") +
		machineConfig("a", "worker", "config: {ignition: {version: 3.5.0}, passwd: {users: [{name: core, paswordHash: hunter2}]}}")
	report := validate.NewReport(check(t, text, validate.Options{}), schema.Target{Release: release.V420}, func(string) []byte { return []byte(text) })
	got := report.String()
	if report.Errors != 13 || strings.Contains(got, "hunter2") || strings.Contains(got, "73512") || !strings.Contains(got, "| immutable: maybe\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestReportHidesTheValueOfARepeatedKey(t *testing.T) {
	text := []byte(object("v1", "ConfigMap", "a", "data:\n  login: a\n  login: hunter2"))
	_, findings := document.Parse("a.yaml", text)
	report := validate.NewReport(validate.Result{Findings: findings}, schema.Target{Release: release.V420}, func(string) []byte { return text })
	if got := report.String(); report.Errors != 1 || strings.Contains(got, "hunter2") {
		t.Errorf("got:\n%s", got)
	}
}

func TestManyErrorsInOneListHideNoneElsewhere(t *testing.T) {
	list := strings.Repeat("a, ", 500) + strings.Repeat("1, ", 500)
	findings := check(t, object(configV1, "Image", "cluster", "spec: {externalRegistryHostnames: ["+list+"]}")+
		object(configV1, "Image", "other", "spec: {externalRegistryHostnames: ["+strings.Repeat("a, ", 500)+"1]}"), validate.Options{}).Findings
	if len(findings) != document.MaxFindings+1 {
		t.Fatalf("got %d findings", len(findings))
	}
	for i, want := range map[int]string{0: "[500]", document.MaxFindings - 1: "[599]", document.MaxFindings: "[500]"} {
		if !strings.HasSuffix(findings[i].Field, want) {
			t.Errorf("finding %d is about %s, want %s", i, findings[i].Field, want)
		}
	}
}

func TestCustomPoolsInheritFaultsAndAddTheirOwn(t *testing.T) {
	files := func(list string) string {
		return "config: {ignition: {version: 3.2.0}, storage: {files: [" + list + "]}}"
	}
	const whole, noSource = "{path: /etc/a, contents: {source: 'data:,a'}}", "error spec.config.storage.files[0].overwrite: overwrite must be false"
	workers := machineConfig("w", "worker", files(whole))
	run(t, map[string]scenario{
		"inherited, and said once": finds(pool(infraConfigs)+machineConfig("w", "worker", files("{path: /etc/a}")), noSource),
		"its own":                  finds(pool(infraConfigs)+workers+machineConfig("i", "infra", files("{path: /etc/b}")), noSource),
		"completed by the workers": finds(pool(infraConfigs) + workers + machineConfig("i", "infra", files("{path: /etc/a}"))),
		"below an inherited file": finds(pool(infraConfigs)+workers+machineConfig("i", "infra", files("{path: /etc/a/b, contents: {source: 'data:,'}}")),
			"error spec.config.storage.files[0].path: is below /etc/a"),
		"some of the workers' only": finds(pool("machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker, tier: b}}")+
			workers+machineConfig("x", "worker, tier: b", files("{path: /etc/a}")), noSource),
	})
}

func TestManyHarmlessKeysHideNoHarmfulOne(t *testing.T) {
	var files, blanks strings.Builder
	for i := range document.MaxFindings + 1 {
		fmt.Fprintf(&files, "{path: /etc/%d, filesystem: root}, ", i)
		fmt.Fprintf(&blanks, "blank%d: '', ", i)
	}
	for field, text := range map[string]string{
		"mdoe":   machineConfig("a", "worker", "config: {ignition: {version: 3.2.0}, storage: {files: ["+files.String()+"{path: /etc/z, mdoe: 384}]}}"),
		"maxPod": kubeletConfig("a", "kubeletConfig: {"+blanks.String()+"maxPod: 500}"),
	} {
		findings := check(t, text, validate.Options{}).Findings
		if errs := findings.Only(diag.Error); len(errs) != 1 || !strings.HasSuffix(errs[0].Field, field) || len(findings) != document.MaxFindings+1 {
			t.Errorf("%s: got %d findings, with the errors %v", field, len(findings), errs)
		}
	}
}

func TestAnOversizeObjectIsCheckedFurtherOnlyIfAllowed(t *testing.T) {
	text := machineConfig("a", "worker", "fips: 1, osImageURL: "+strings.Repeat("a", 3<<20))
	allowed := validate.Options{AllowInvalid: []string{"a.yaml"}}
	run(t, map[string]scenario{
		"refused": finds(text, "error : is larger than the 3 MiB"),
		"allowed": {text, allowed, []string{"warning spec.fips", "warning : is larger than the 3 MiB"}},
	})
}
