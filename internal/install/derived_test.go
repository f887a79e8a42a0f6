package install

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/crypto/bcrypt"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/pki"
)

const topologyField = "status.infrastructureTopology"

func (s *site) expectTopology(want string) {
	s.t.Helper()
	if got := s.field(s.read(manifests.InfrastructurePath), topologyField); got != want {
		s.t.Fatalf("infrastructureTopology is %v, want %s", got, want)
	}
}

func (s *site) secretValue(text, key string) string {
	s.t.Helper()
	value, err := base64.StdEncoding.DecodeString(fmt.Sprint(s.field(text, "data."+key)))
	s.check(err)
	return string(value)
}

func sized(masters, workers int, controlPlane string) string {
	return strings.NewReplacer("replicas: 3", fmt.Sprint("replicas: ", masters, controlPlane), "replicas: 1", fmt.Sprint("replicas: ", workers)).Replace(oneWorker)
}

func machineSet(name string, replicas int, label string) string {
	return fmt.Sprintf("{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: %s, namespace: openshift-machine-api}, "+
		"spec: {replicas: %d, template: {spec: {metadata: {labels: {%s: ''}}}}}}\n", name, replicas, label)
}

func TestTopologyCountsTheNodesThatRunWorkloads(t *testing.T) {
	const single, high = "SingleReplica", "HighlyAvailable"
	for _, c := range []struct {
		name, config, added, want string
		neverFinishes             bool
	}{
		{name: "one node", config: sized(1, 0, ""), want: single},
		{name: "one master and one worker", config: sized(1, 1, ""), want: single},
		{name: "both of them schedulable", config: sized(1, 1, ", schedulable: true"), want: high},
		{name: "compact", config: sized(3, 0, ""), want: high},
		{name: "workers to come later", config: sized(3, 0, ", schedulable: false"), want: high, neverFinishes: true},
		{name: "two workers", config: sized(3, 2, ""), want: high},
		{name: "a MachineSet", config: oneWorker, added: machineSet("more", 2, "node-role.kubernetes.io/infra"), want: high},
		{name: "an edge MachineSet", config: oneWorker, added: machineSet("far", 2, "node-role.kubernetes.io/edge"), want: single},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t, c.config)
			if c.added != "" {
				s.write("openshift/machineset.yaml", c.added)
			}
			s.create(assets.Manifests)
			s.expectTopology(c.want)
			if err := s.canFinish(); (err != nil) != c.neverFinishes {
				t.Errorf("CheckCanFinish gave %v", err)
			}
		})
	}
}

func (s *site) canFinish() error {
	cluster := s.rebuild(assets.Manifests).Cluster
	return manifests.CheckCanFinish(cluster.Config, cluster.Documents)
}

func TestUndoingTheSchedulerEditUndoesTheTopology(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	before := s.read(manifests.InfrastructurePath)

	s.replace(schedulerFile, "false", "true")
	s.create(assets.Manifests)
	s.expectTopology("HighlyAvailable")
	s.contains(s.log.String(), "is now HighlyAvailable", "3 masters (mastersSchedulable in "+schedulerFile)
	s.create(assets.Manifests)
	s.lacks(s.log.String(), "is now")

	s.replace(schedulerFile, "true", "false")
	s.create(assets.Manifests)
	s.contains(s.log.String(), "is now SingleReplica")
	if after := s.read(manifests.InfrastructurePath); after != before {
		t.Errorf("got:\n%s\nwant:\n%s", after, before)
	}
}

func TestTypedTopologyStays(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.replace(manifests.InfrastructurePath, "SingleReplica", "HighlyAvailable")
	const warning = "stays as you wrote it"

	s.create(assets.Manifests)
	s.contains(s.log.String(), warning)
	s.contains(fmt.Sprint(s.canFinish()), topologyField, "needs two nodes")

	// It is still the user's after a time in which we would have written the same.
	s.replace(schedulerFile, "false", "true")
	s.create(assets.Manifests)
	s.lacks(s.log.String(), warning)
	s.replace(schedulerFile, "true", "false")
	s.create(assets.Manifests)
	s.contains(s.log.String(), warning)
	s.expectTopology("HighlyAvailable")
}

func TestProxyStatusFollowsItsSpecAndTheNetwork(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.replace(manifests.ProxyPath, "spec: {}", "spec:\n  httpsProxy: http://me:hunter2@proxy.example.com:3128\n  noProxy: b.example.com, a.example.com")
	s.replace(manifests.NetworkPath, "172.30.0.0/16", "172.31.0.0/16")
	s.create(assets.Manifests)

	proxy := s.read(manifests.ProxyPath)
	want := ".cluster.local,.svc,10.0.0.0/16,10.128.0.0/14,127.0.0.1,172.31.0.0/16,a.example.com,api-int.demo.example.com,b.example.com,localhost"
	if got := s.field(proxy, "status.noProxy"); got != want || s.field(proxy, "status.httpsProxy") != s.field(proxy, "spec.httpsProxy") {
		t.Errorf("got:\n%s", proxy)
	}
	s.contains(s.log.String(), "The status in "+manifests.ProxyPath)
	s.lacks(s.log.String(), "hunter2")

	s.replace(manifests.ProxyPath, "b.example.com, a.example.com", "'*'")
	s.create(assets.Manifests)
	if got := s.field(s.read(manifests.ProxyPath), "status.noProxy"); got != "*" {
		t.Errorf("got %v", got)
	}
}

func TestEditedNetworkReachesCertificatesAndTheEmbeddedConfig(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	kubeconfig := s.read(assets.KubeconfigPath)
	s.replace(manifests.NetworkPath, "172.30.0.0/16", "172.31.0.0/16")
	s.create(assets.Ignition)

	shipped := s.shipped()
	cert, err := pki.Pair{Cert: []byte(shipped["tls/kube-apiserver-service-network-server.crt"])}.Certificate()
	s.check(err)
	s.check(cert.VerifyHostname("172.31.0.1"))
	s.contains(shipped[manifests.ClusterConfigPath], "172.31.0.0/16")
	s.contains(s.log.String(), "now has the network of "+manifests.NetworkPath, "Earlier copies of it are stale")
	if s.read(assets.KubeconfigPath) != kubeconfig {
		t.Error("the kubeconfig has changed")
	}
}

func TestContradictionsAreRefusedWithBothPlaces(t *testing.T) {
	for _, c := range []struct {
		name, file, old, replacement string
		want                         []string
	}{
		{"a range on the machines'", manifests.NetworkPath, "172.30.0.0/16", "10.0.0.0/16", []string{manifests.NetworkPath + ":13:5: spec.serviceNetwork[0]", configFile}},
		{"no range at all", manifests.NetworkPath, "  - 172.30.0.0/16\n", "", []string{manifests.NetworkPath, "serviceNetwork"}},
		{"not a range", manifests.NetworkPath, "172.30.0.0/16", "172.30.0.0", []string{manifests.NetworkPath, "spec.serviceNetwork[0]"}},
		{"the embedded service range", manifests.ClusterConfigPath, "172.30.0.0/16", "172.31.0.0/16", []string{manifests.ClusterConfigPath, manifests.NetworkPath}},
		{"the embedded machine range", manifests.ClusterConfigPath, "10.0.0.0/16", "10.1.0.0/16", []string{manifests.ClusterConfigPath, configFile}},
		{"the API's name", manifests.InfrastructurePath, "api-int.demo", "internal.demo", []string{"status.apiServerInternalURI", configFile + ":2"}},
		{"a quoted boolean", schedulerFile, "false", `"true"`, []string{schedulerFile + ":6", "spec.mastersSchedulable"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t, oneWorker)
			s.create(assets.Manifests)
			s.replace(c.file, c.old, c.replacement)
			s.refused(c.want...)
		})
	}
}

func TestOverlapWithTheJoinSubnetNamesBothFiles(t *testing.T) {
	s := newSite(t, oneWorker+"networking: {ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 172.29.0.0/16}}}\n")
	s.create(assets.Manifests)
	s.replace(manifests.NetworkPath, "172.30.0.0/16", "172.29.0.0/16")
	s.refused(configFile+":9:", "networking.ovnKubernetesConfig.ipv4.internalJoinSubnet", "from "+manifests.NetworkPath+":13:5")
}

func TestOwnProxyWithoutAStatusGetsAWarning(t *testing.T) {
	s := newSite(t, oneWorker)
	s.write(manifests.ProxyPath, "apiVersion: config.openshift.io/v1\nkind: Proxy\nmetadata: {name: cluster}\nspec: {httpProxy: 'http://proxy.example.com'}\n")
	s.create(assets.Manifests)
	s.contains(s.log.String(), manifests.ProxyPath+":1:1: status: is what nodes boot with")
}

func TestFilesThatTheReleaseWouldMissAreRefused(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.write("manifests/proxy.yaml", s.read(manifests.ProxyPath))
	s.remove(manifests.ProxyPath)
	s.write("manifests/same.yaml", configMap("one"))
	s.write("openshift/same.yaml", configMap("two"))
	s.write("openshift/twin.yaml", configMap("two"))
	s.refused("manifests/proxy.yaml:1:1: OpenShift reads Proxy cluster from "+manifests.ProxyPath, "would overwrite manifests/same.yaml", "openshift/twin.yaml")
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + ", namespace: default}\n"
}

func TestEditedPointerReachesLaterMachines(t *testing.T) {
	const additions = "openshift/99_openshift-machineconfig_99-installer-ignition-worker.yaml"
	const userData = "openshift/99_openshift-cluster-api_worker-user-data-secret.yaml"
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	original := s.read("worker.ign")

	s.write("worker.ign", strings.ReplaceAll(original, `,"`, ",\r\n  \""))
	s.create(assets.Ignition)
	s.lacks(s.log.String(), "worker.ign", "stale")

	s.set("worker.ign", "storage.files", []any{map[string]any{"path": "/etc/chrony.conf", "contents": map[string]any{"source": "data:,"}}})
	s.create(assets.Manifests)
	s.contains(s.log.String(), "99-installer-ignition-worker now follow worker.ign")
	shipped := s.shipped()
	s.contains(s.secretValue(shipped[userData], "userData"), "/etc/chrony.conf", "/config/worker")
	s.contains(shipped[additions], "/etc/chrony.conf", "machineconfiguration.openshift.io/role: worker")
	s.lacks(shipped[additions], "merge", "api-int")

	s.replace("worker.ign", "/etc/chrony.conf", "etc/chrony.conf")
	s.refused("worker.ign:1:", ": storage.files.0.path: path not absolute")
	s.write("worker.ign", `{"ignition": {"version": "3.2.0"}, "storage": {"files": [{"path": "/a", "mode": "420"}, {"path": 7, "mode": 420}]}}`)
	s.refused("worker.ign: storage.files[0].mode: is text; make it a whole number", "worker.ign: storage.files[1].path: is not text")
	s.write("worker.ign", `{"ignition": {"version": "3.2.0"}, "systemd": {"units": [{"name": "a.service", "contents": "[Service] Environment=A=SECRET"}]}}`)
	s.refused("systemd.units.0.contents: is not in systemd's unit syntax; correct it")

	s.write("worker.ign", original)
	s.create(assets.Ignition)
	s.contains(s.log.String(), "Later workers no longer get")
	if s.exists(additions) {
		t.Error("the MachineConfig outlived the edit")
	}
}

func TestKubeadminSecretFollowsThePasswordFile(t *testing.T) {
	s := newSite(t, oneWorker)
	expectLogin := func(password string, cost int) {
		t.Helper()
		hash := []byte(s.secretValue(s.shipped()["openshift/99_kubeadmin-password-secret.yaml"], "kubeadmin"))
		s.check(bcrypt.CompareHashAndPassword(hash, []byte(password)))
		if got := mustHave(bcrypt.Cost(hash)); got != cost {
			t.Errorf("the hash has the cost %d, want %d", got, cost)
		}
		s.lacks(s.log.String(), password)
	}
	s.write(assets.KubeadminPasswordPath, "\uFEFF\n")
	s.refused(assets.KubeadminPasswordPath, "between 23 and 72")
	s.remove(assets.KubeadminPasswordPath)
	s.create(assets.Ignition)
	expectLogin(s.read(assets.KubeadminPasswordPath), bcrypt.MinCost)

	const own = "a password of my own choosing"
	s.write(assets.KubeadminPasswordPath, own[:22])
	s.refused(assets.KubeadminPasswordPath, "between 23 and 72")
	s.write(assets.KubeadminPasswordPath, "\uFEFF"+own+"\r\n")
	s.create(assets.Ignition)
	expectLogin(own, bcrypt.DefaultCost)
}

func TestBootstrapDataFollowsTheEffectiveManifests(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.set(manifests.PullSecretPath, "data", map[string]any{".dockerconfigjson": base64.StdEncoding.EncodeToString([]byte(`{"auths":{}}`))})
	s.write(manifests.TrustBundlePath, "{apiVersion: v1, kind: ConfigMap, metadata: {name: user-ca-bundle, namespace: openshift-config}, data: {ca-bundle.crt: mine}}")
	s.set(manifests.FeatureGatePath, "spec.featureSet", "TechPreviewNoUpgrade")
	own := map[string]any{"group": "apps", "kind": "Deployment", "namespace": "default", "name": "mine", "unmanaged": true}
	s.set(manifests.ClusterVersionPath, "spec.overrides", []any{own})
	s.create(assets.Ignition)

	shipped := s.shipped()
	s.contains(shipped["/root/.docker/config.json"], `{"auths":{}}`)
	s.contains(shipped["/etc/pki/ca-trust/source/anchors/ca.crt"], "mine")
	s.contains(s.read(assets.MetadataPath), `"featureSet":"TechPreviewNoUpgrade"`)
	s.contains(shipped[manifests.ClusterVersionPath], "name: mine", "kind: Scheduler", "name: user-ca-bundle")
	s.lacks(shipped[manifests.ClusterVersionPath], "99-master-ssh", "master-user-data")
	s.lacks(s.read(manifests.ClusterVersionPath), "kind: Scheduler")
	if diff := cmp.Diff([]any{own}, s.field(shipped["original_cvo_overrides.patch"], "spec.overrides")); diff != "" {
		t.Error(diff)
	}
}
