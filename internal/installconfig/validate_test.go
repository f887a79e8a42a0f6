package installconfig

import (
	"strings"
	"testing"

	"slipway/internal/diag"
	"slipway/internal/release"
)

const (
	twoMasters = `controlPlane:
  replicas: 2
  fencing:
    credentials:
    - {hostName: m0, address: 'redfish+https://10.0.0.10/', username: admin, password: SECRET}
    - {hostName: m1, address: 'redfish+https://10.0.0.11/', username: admin, password: SECRET}`
	ipv6First = `networking:
  machineNetwork: [cidr: 'fd00::/64', cidr: 10.0.0.0/16]
  serviceNetwork: ['fd02::/112', 172.30.0.0/16]
  clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 64}, {cidr: 10.128.0.0/14, hostPrefix: 23}]`
)

// verdict is a file and a part of its only finding, or "" when it has none.
type verdict struct{ text, want string }

func checkVerdicts(t *testing.T, opts Options, severity diag.Severity, verdicts []verdict) {
	t.Helper()
	for _, v := range verdicts {
		_, findings := Load([]byte(v.text), opts)
		got, count := findings.Only(severity).Error(), min(1, len(v.want))
		if len(findings) != count || !strings.Contains(got, v.want) || strings.Contains(got, "SECRET") {
			t.Errorf("%.600s\ngot:  %v\nwant: %s", v.text, findings, v.want)
		}
	}
}

func TestShapeOfTheFile(t *testing.T) {
	checkVerdicts(t, options, diag.Error, []verdict{
		{"# nothing\n", "install-config.yaml: is empty"},
		{"- a\n", "is a list; make it a mapping"},
		{file() + "---\nfips: true\n", "6:1: holds a second YAML document"},
		{file() + "basedomain: example.org\n", "baseDomain: is already set on line 2"},
		{file() + strings.Repeat("#", MaxSize), "larger than the limit of 1 MiB"},
		{file("featureGates: [" + strings.Repeat("a,", MaxItems+1) + "]"), "featureGates: has more than the limit of 1000 items"},
		{file("apiVersion:"), "apiVersion: is missing"},
		{file("apiVersion: v2"), "apiVersion: is not a known version"},
		{file("metadata: demo"), "metadata: is text; make it a mapping, with keys such as `name:`"},
		{file("compute: {name: worker}"), "compute: is a mapping; make it a list"},
		{file("compute: [~]"), "compute[0]: is empty"},
		{file("compute: [replicas: three]"), "compute[0].replicas: is not a whole number"},
		{file("compute: [replicas: 010]"), "octal for 8"},
		{file("compute: [replicas: 1e30]"), "is out of range"},
		{file("fips: maybe"), "fips: is not a boolean"},
		{file("networking: {machineNetwork: [10.0.0.0/16]}"), "machineNetwork[0]: is text; make it a mapping, with keys such as `cidr:`"},
		{file("networking: {serviceNetwork: [cidr: 172.30.0.0/16]}"), "serviceNetwork[0]: is a mapping; write an address"},
		{file("networking: {hostPrefix: 23}"), "move it to networking.clusterNetwork[0].hostPrefix"},
		{file("noProxy: a"), "move it to proxy.noProxy"},
		{file("proxy:\n\u00a0\u00a0httpProxy: a"), "replace the no-break spaces"},
		{file("colour: red"), "colour: is not a known field; remove it"},
		{file() + "'user:SECRET': 1\n", "(key not shown): is not a known field"},
	})
}

func TestPlatformsAndNames(t *testing.T) {
	checkVerdicts(t, options, diag.Error, []verdict{
		{file("platform:"), "platform: is missing; `platform: {local: {}}` runs the cluster on this machine"},
		{file("platform: none"), "platform: is text, not a mapping"},
		{file("platform: {none: {}, external: {}}"), "platform: has more than one entry"},
		{file("platform: {moon: {}}"), "platform: moon is not a known platform"},
		{file("platform: {gcp: {region: a}}", "colour: red", "baseDomain:"), "platform.gcp: is not supported yet"},
		{file("platform: {external: {platformName: a, cloudControllerManager: None}}"), ""},
		{file("publish: Internal"), "publish: Internal needs a cloud"},
		{file("credentialsMode: Manual"), "credentialsMode: needs a cloud"},
		{file("networking: {clusterNetworkMTU: 1400}"), "clusterNetworkMTU: needs platform aws"},
		{file("metadata:"), "metadata.name: is missing"},
		{file("metadata: {name: " + strings.Repeat("a", 54) + "}"), ""},
		{file("metadata: {name: " + strings.Repeat("a", 55) + "}"), "metadata.name: has 55 characters"},
		{file("baseDomain:"), "baseDomain: is missing"},
		{file("baseDomain: " + strings.Repeat("a", 64) + ".com"), "baseDomain: is not a DNS name"},
		{file("baseDomain: " + strings.Repeat("a.", 120) + "com"), "256 characters long"},
	})
}

func TestPools(t *testing.T) {
	checkVerdicts(t, Options{Version: release.V422}, diag.Error, []verdict{
		{file("controlPlane: {name: control, replicas: 5}"), ""},
		{file("controlPlane: {replicas: 0}"), "controlPlane.replicas: leaves the cluster without a master"},
		{file("controlPlane: {replicas: 2}"), "controlPlane.replicas: is 2"},
		{file("compute: [name: edge]"), "compute[0].name: is not a pool"},
		{file("compute: [name: worker, name: worker]"), "compute[1].name: names a second worker pool"},
		{file("compute: [replicas: -1]"), "compute[0].replicas: is negative"},
		{file("compute: [architecture: arm64]"), "compute[0].architecture: is arm64, but the control plane's is amd64"},
		{file("controlPlane: {replicas: 1}", "arbiter: {replicas: 1}"), "too few for a cluster with an arbiter"},
		{file("arbiter: {replicas: 0}"), "arbiter.replicas: leaves the pool empty"},
		{file(strings.Replace(twoMasters, "replicas: 2", "replicas: 3", 1)), "controlPlane.fencing: is only for two masters"},
		{file(strings.Replace(twoMasters, "m1", "m0", 1)), "credentials[1].hostName: is the same"},
		{file(strings.Replace(twoMasters, "username: admin,", "", 1)), "credentials[0].username: is missing"},
		{file("controlPlane: {replicas: 2, fencing: {}}"), "credentials: does not have two entries"},
		{file(strings.Replace(twoMasters, "m1", "Master_1", 1)), "credentials[1].hostName: is not a node's name"},
		{file(strings.Replace(twoMasters, "redfish+https://", "ipmi://admin:SECRET@", 1)), "credentials[0].address: is not a Redfish URL"},
		{file(strings.Replace(twoMasters, "redfish+https://", "redfish://", 1)), "credentials[0].address: is not a Redfish URL"},
		{file(strings.Replace(twoMasters, "SECRET", "a,SECRET", 1)), "credentials[0]: has text that belongs to no field"},
		{file("controlPlane: {replicas: 1}", "bootstrapInPlace: {}"), "installationDisk: is missing"},
		{inPlaceOn("sda"), "installationDisk: is not the path of one device"},
		{inPlaceOn("/dev/sda --copy-network"), "installationDisk: is not the path of one device"},
		{inPlaceOn("/dev/disk/by-id/<disk_id>"), "installationDisk: is not the path of one device"},
	})
}

func inPlaceOn(disk string) string {
	return file("controlPlane: {replicas: 1}", "bootstrapInPlace:\n  installationDisk: "+disk)
}

func TestInstallationDiskLosesItsLineEnd(t *testing.T) {
	const disk = "/dev/disk/by-path/pci-0000:00:1f.2-ata-1"
	if got := mustLoad(t, inPlaceOn("|\n    "+disk), Options{}).BootstrapInPlace.InstallationDisk; got != disk {
		t.Errorf("got %q", got)
	}
}

func TestTrustBundleKeepsOnlyItsCertificates(t *testing.T) {
	first, second := certificate(), certificate()
	text := file(block("additionalTrustBundle", "# first\n"+first+"\nBag Attributes\n"+second+"\n# end"))
	if got := mustLoad(t, text, Options{}).AdditionalTrustBundle; got != first+second {
		t.Errorf("got %q", got)
	}
}

func TestWhatEachReleaseAllows(t *testing.T) {
	for _, test := range []struct {
		text  string
		since release.Version
	}{
		{file(twoMasters, "featureSet: DevPreviewNoUpgrade"), release.V419},
		{file(twoMasters, "featureSet: CustomNoUpgrade", "featureGates: [DualReplica=true]"), release.V419},
		{file(twoMasters, "featureSet: TechPreviewNoUpgrade"), release.V420},
		{file(ipv6First), release.V421},
		{file(twoMasters), release.V422},
		{file(twoMasters, "featureSet: CustomNoUpgrade"), release.V422},
		{file("controlPlane: {replicas: 2}", "arbiter: {replicas: 1}"), release.V422},
		{file("featureSet: OKD"), release.V422},
		{file(twoMasters, "featureSet: CustomNoUpgrade", "featureGates: [DualReplica=false]"), release.Newest + 1},
	} {
		for v := release.Oldest; v <= release.Newest; v++ {
			if config, findings := Load([]byte(test.text), Options{Version: v}); (config != nil) != (v >= test.since) {
				t.Errorf("release %s:\n%sgot: %v", v, test.text, findings)
			}
		}
	}
}

func TestFeatures(t *testing.T) {
	only := func(names string) string {
		return "capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [" + names + "]}"
	}
	checkVerdicts(t, options, diag.Error, []verdict{
		{file("capabilities: {additionalEnabledCapabilities: [Console]}"), ""},
		{file("capabilities: {baselineCapabilitySet: v4.99}"), "baselineCapabilitySet: is not a set of release 4.20"},
		{file(only("Ingress, Consol")), "Capabilities[1]: is not a capability of release 4.20; did you mean Console?"},
		{file(only("Console")), "leaves out Ingress"},
		{file(only("Ingress, marketplace")), "leaves out OperatorLifecycleManager"},
		{file(only("Ingress"), "platform: {external: {}}"), "leaves out CloudCredential"},
		{file(only("Ingress, CloudCredential"), "platform: {external: {cloudControllerManager: External}}"), "leaves out CloudControllerManager"},
		{file("featureSet: Everything", "featureGates: [A=true]"), "featureSet: is not a known value"},
		{file("featureGates: [A=true]"), "featureGates: needs a custom feature set"},
		{file("featureSet: CustomNoUpgrade", "featureGates: [A]"), "featureGates[0]: is not a gate with a value"},
		{file("featureSet: CustomNoUpgrade", "featureGates: [A=true, A=false]"), "featureGates[0]: is contradicted"},
	})
}

func TestCredentials(t *testing.T) {
	const bundle = "additionalTrustBundle"
	lines := strings.SplitAfter(certificate(), "\n")
	pem := func(kind string) string { return "-----BEGIN " + kind + "-----\nSECRETAA\n-----END " + kind + "-----" }
	checkVerdicts(t, options, diag.Error, []verdict{
		{file("pullSecret:"), "pullSecret: is missing"},
		{onAWS("", "pullSecret:"), "pullSecret: is missing"},
		{azure("", "pullSecret:"), "pullSecret: is missing"},
		{file(`pullSecret: '{"auths":{"a":{"auth":"SECRET"}}'`), "pullSecret: stops being JSON at character 32 of 32"},
		{file(`pullSecret: '{"auths":"SECRET"}'`), "pullSecret: does not list registries"},
		{file(`pullSecret: '{"auths":{"quay.io":{"password":"SECRET"}}}'`), `has no "auth" for quay.io`},
		{file(`pullSecret: '{"auths":{"u:SECRET@a":{"auth":"SECRET"}}}'`), "for a registry that is not base64"},
		{file("sshKey: ~/.ssh/id_rsa.pub"), "sshKey: key 1 is not an SSH public key"},
		{file(block("sshKey", sshKey()+"\n"+sshKey()[:40])), "sshKey: key 2 is not"},
		{file(block("sshKey", pem("OPENSSH PRIVATE KEY"))), "sshKey: holds a private key"},
		{file("sshKey: "+sshKey(), "fips: true"), "which nodes in FIPS mode refuse"},
		{file(block(bundle, "# first\n"+certificate()+"\n"+certificate()+"# end")), ""},
		{file(bundle + ": ca.pem"), "holds no PEM certificate"},
		{file(block(bundle, lines[0]+lines[1]+certificate())), "PEM block 1 is damaged"},
		{file(block(bundle, certificate()+" "+certificate())), "PEM block 2 is damaged"},
		{file(block(bundle, pem("CERTIFICATE"))), "PEM block 1 is not a valid certificate"},
		{file(block(bundle, strings.ReplaceAll(certificate(), "CERTIFICATE", "X509 CERTIFICATE"))), "PEM block 1 is not a valid certificate"},
		{file(block(bundle, certificate()+pem("PRIVATE KEY"))), "PEM block 2 is a private key"},
	})
}

func TestProxiesAndMirrors(t *testing.T) {
	const mirror = "[{source: quay.io, mirrors: ['m.example.com:5000/a/b-c']}]"
	checkVerdicts(t, options, diag.Error, []verdict{
		{file("proxy: {noProxy: a}"), "proxy: names no proxy"},
		{file("proxy: {httpsProxy: 'https://[fd00::1]:3128', noProxy: '*'}"), ""},
		{file("proxy: {httpProxy: 'https://u:SECRET@p'}"), "httpProxy: has a scheme that the cluster cannot use; use http"},
		{file("proxy: {httpProxy: 'p.example.com:3128'}"), "httpProxy: is not a URL"},
		{file("proxy: {httpProxy: 'http://u:1#SECRET@p'}"), "httpProxy: is not a URL"},
		{file("proxy: {httpProxy: 'http://172.30.0.9'}"), "is inside the service network 172.30.0.0/16"},
		{file("proxy: {httpProxy: 'http://p', noProxy: 'a.com,fd00::1,*.b.com'}"), "noProxy: entry 3 is not"},
		{file("imageDigestSources: "+mirror, "imageContentSources: "+mirror), "imageContentSources: cannot be used with"},
		{file("imageDigestSources: [source: 'quay.io/a:latest']"), "imageDigestSources[0].source: is not a repository"},
		{file("imageContentSources: [{source: a, mirrors: ['https://m/a']}]"), "imageContentSources[0].mirrors[0]: is not a repository"},
		{file("imageDigestSources: [{source: a, sourcePolicy: NeverContactSource}]"), "on a source without mirrors"},
		{file("imageContentSources: [{source: a, mirrors: [b], sourcePolicy: NeverContactSource}]"), "does not exist under imageContentSources"},
	})
}

func TestOpenShiftNetworks(t *testing.T) {
	networks := func(entries string) string { return file("networking: {" + entries + "}") }
	const (
		ipv6Only = "serviceNetwork: ['fd02::/112'], clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 64}]"
		join     = "ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.68.0.0/16}}"
	)
	checkVerdicts(t, Options{Version: release.V422}, diag.Error, []verdict{
		{networks("networkType: openshiftsdn"), "OpenShiftSDN is no longer part of OpenShift"},
		{networks("networkType: ovn-kubernetes"), "did you mean OVNKubernetes?"},
		{networks("networkType: ＯＶＮ"), "is not a plugin's name"},
		{networks("networkType: Routed"), "only on platform local"},
		{networks("networkType: Calico, clusterNetwork: [cidr: 100.64.0.0/16]"), ""},
		{networks("networkType: Calico, " + join), "ovnKubernetesConfig: is only for"},
		{networks("machineNetwork: [cidr: 10.0.0.0/33]"), "machineNetwork[0].cidr: is not an address range"},
		{networks("machineNetwork: [{}]"), "machineNetwork[0].cidr: is missing"},
		{networks("machineNetwork: [cidr: 0.0.0.0/0]"), "starts at the zero address"},
		{networks("machineNetwork: [cidr: 10.0.0.5/24]"), "write 10.0.0.0/24"},
		{networks("machineNetwork: [cidr: 10.0.0.0/8]"), "clusterNetwork[0].cidr: 10.128.0.0/14 overlaps the machine network 10.0.0.0/8"},
		{networks("machineNetwork: [cidr: 100.64.1.0/24]"), "overlaps OVNKubernetes' join subnet"},
		{networks("machineNetwork: [cidr: 100.64.1.0/24], " + join), ""},
		{networks("machineNetwork: [cidr: 100.88.1.0/24], " + join), "overlaps OVNKubernetes' transit subnet"},
		{networks(strings.Replace(join, "/16", "/23", 1)), "too small for the 512 nodes"},
		{networks("machineNetwork: [cidr: 192.0.2.0/24]"), "reserved for documentation"},
		{networks("machineNetwork: [cidr: 10.0.0.0/24, cidr: '2001:db8::/64']"), ""},
		{networks("serviceNetwork: [172.0.0.0/11]"), "use a prefix from /12 to /28"},
		{networks("serviceNetwork: [172.30.0.0/16, 172.31.0.0/16]"), "two ranges of one IP family"},
		{networks("clusterNetwork: [cidr: 10.128.0.0/14]"), "hostPrefix: is missing"},
		{networks("clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 13}]"), "more than all of 10.128.0.0/14"},
		{networks("clusterNetworks: [{cidr: 10.128.0.0/14, hostSubnetLength: 1}]"), "clusterNetworks[0].hostSubnetLength: gives each node a /31"},
		{networks("clusterNetwork: [{cidr: 10.128.0.0/21, hostPrefix: 23}]"), "has IPv4 subnets for 4 of the 6 nodes"},
		{networks("clusterNetwork: [{cidr: 10.128.0.0/21, hostPrefix: 23}, {cidr: 10.129.0.0/22, hostPrefix: 23}]"), ""},
		{networks("clusterNetwork: [{cidr: 10.128.0.0/16, hostPrefix: 23}, {cidr: 10.129.0.0/16, hostPrefix: 24}]"), "[1].hostPrefix: differs"},
		{networks(ipv6Only + ", machineNetwork: [cidr: 'fd00::/64']"), ""},
		{networks(ipv6Only), "machineNetwork: has no IPv6 range"},
		{file(strings.Replace(ipv6First, "'fd02::/112', ", "", 1)), "serviceNetwork: has no IPv6 range"},
		{file(strings.Replace(ipv6First, "hostPrefix: 64", "hostPrefix: 65", 1)), "IPv6 needs a /64"},
		{file(strings.Replace(ipv6First, "[cidr: 'fd00", "[cidr: 10.1.0.0/16, cidr: 'fd00", 1)), "machineNetwork: lists IPv4 first"},
	})
}

func TestLocal(t *testing.T) {
	networks := func(workers, entries string) string {
		return file(local, "compute: [replicas: "+workers+"]", "controlPlane: {replicas: 1}", "networking: {"+entries+"}")
	}
	verdicts := []verdict{
		{file(local, "fips: false", "cpuPartitioningMode: None", "proxy: {httpProxy: 'http://p'}", block("additionalTrustBundle", certificate())), ""},
		{file(local, "pullSecret: SECRET"), "pullSecret: stops being JSON"},
		{file(local, "controlPlane: {replicas: 5}"), "use 1 or 3"},
		{file(local, "proxy: {httpProxy: 'http://127.0.0.1:3128'}"), "is on loopback"},
		{networks("2", "networkType: OVNKubernetes"), "networkType: is not a plugin that platform local has"},
		{networks("2", "machineNetwork: [cidr: 192.0.2.0/24], serviceNetwork: [100.64.0.0/27]"), ""},
		{networks("2", "machineNetwork: [cidr: 'fd00::/64']"), "machineNetwork: must be a single IPv4 range"},
		{networks("2", "serviceNetwork: [172.30.0.0/16, 172.31.0.0/16]"), "serviceNetwork: must be a single IPv4 range"},
		{networks("2", "machineNetwork: [cidr: 127.1.0.0/16]"), "overlaps the loopback range"},
		{networks("2", "serviceNetwork: [169.254.0.0/24]"), "overlaps the link-local range"},
		{networks("2", "serviceNetwork: [239.0.0.0/24]"), "overlaps the multicast range"},
		{networks("2", "serviceNetwork: [172.30.0.0/28]"), "use a prefix from /12 to /27"},
		{networks("11", "machineNetwork: [cidr: 10.0.0.0/27]"), ""},
		{networks("12", "machineNetwork: [cidr: 10.0.0.0/27]"), "has 32 addresses, and this cluster needs 33"},
		{networks("1", "clusterNetwork: [{cidr: 10.128.0.0/26, hostPrefix: 28}]"), ""},
		{networks("2", "clusterNetwork: [{cidr: 10.128.0.0/26, hostPrefix: 28}]"), "subnets for 4 of the 5 nodes"},
		{networks("2", "clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 29}]"), "give it at least a /28"},
	}
	for _, entry := range []string{
		"fips: true", "cpuPartitioningMode: AllNodes", "capabilities: {}", "featureSet: TechPreviewNoUpgrade", "featureGates: [A=true]",
		"imageDigestSources: [source: a]", "imageContentSources: [source: a]", "arbiter: {}", "bootstrapInPlace: {}",
		"controlPlane: {fencing: {}}", "controlPlane: {architecture: arm64}", "compute: [hyperthreading: Disabled]",
		"networking: {ovnKubernetesConfig: {}}",
	} {
		verdicts = append(verdicts, verdict{file(local, entry), "cannot be honoured on platform local"})
	}
	checkVerdicts(t, options, diag.Error, verdicts)
}

func TestWarnings(t *testing.T) {
	checkVerdicts(t, options, diag.Warning, []verdict{
		{file("bootstrapInPlace: {installationDisk: /dev/vda}"), "bootstrapInPlace: only works with one master"},
		{file("networking: {type: Calico, networkType: Cilium}"), "networking.type: is ignored, because networkType is set"},
		{file(`pullSecret: '{"auths":{"a":{"auth":"SECRETAA"}}}'`), "holds no user and password"},
		{file("sshKey: >\n  " + sshKey() + " a\n  " + sshKey() + " b"), "sshKey: has two keys on one line"},
		{file(local, "compute: [replicas: 0]", "controlPlane: {schedulable: false}"), "leaves no node for ordinary pods"},
		{file("platform: {local: {isolated: true}}", "proxy: {httpProxy: 'http://p'}"), "cannot be reached from an isolated cluster"},
	})
}
