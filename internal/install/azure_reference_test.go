package install

import (
	"strings"
	"testing"

	"slipway/internal/release"
	"slipway/internal/testutil"
)

func TestAzureManifestsEqualUpstreams(t *testing.T) {
	outputs := testutil.Reference(t, "outputs")
	cloud := newSubscription(t)
	cloud.SeedNetwork()
	for _, name := range []string{"azure-default", "azure-custom"} {
		t.Run(name, func(t *testing.T) {
			cloudReference{dir: outputs + "/" + name, bootImages: cloud.BootImages(), differences: []string{
				// No controller runs, so none needs a namespace, an identity or a second copy of the client secret.
				`^cluster-api/0[01]_azure-`, `02_azure-cluster\.yaml:spec\.identityRef$`,
				// Releases after the reference's give the machines an identity.
				`inframachine.*:spec\.(identity|userAssignedIdentities)$`, `\.managedIdentity$`, `\.useManagedIdentityExtension$`,
				// The masters get /var from a MachineConfig alone, and not from their pointer config as well.
				`98-azure-var-partition`, `^master\.ign:(storage|systemd)$`, `master-user-data.*:data\.userData\.(storage|systemd)$`,
				`^metadata\.json:azure\.subscriptionID$`,
			}, renames: []string{
				"openshift/99_openshift-installer-ignition_master.yaml", partitionFile,
				// In an existing subnet we keep the API away from the address that Azure hands out next.
				"privateIP: 10.20.0.4", "privateIP: 10.20.0.152",
				// Upstream halves the machine network even where the subnets exist. We write their real ranges.
				"10.20.0.0/17\n      name: control", "10.20.0.0/24\n      name: control",
				"10.20.128.0/17\n      id: UNKNOWN\n      name: compute", "10.20.1.0/24\n      id: UNKNOWN\n      name: compute",
			}}.compare(t)
		})
	}
}

func TestUpstreamsMisplacedMasterIsFoundOnAzure(t *testing.T) {
	for _, name := range []string{"azure-default", "azure-custom"} {
		upstream := &site{t: t, Options: Options{Dir: testutil.Reference(t, "outputs", name, "manifests-out")}}
		s, made := &site{t: t, Options: Options{Dir: t.TempDir()}}, ""
		s.write(".openshift_install_state.json", "{}")
		for name, text := range upstream.files() {
			if !strings.Contains(text, "<CERT>") && !strings.Contains(text, "<REDACTED") && !strings.Contains(text, "<UUID>") {
				s.write(name, strings.ReplaceAll(text, "<SUFFIX>", "x7k2p"))
			}
			if strings.Contains(name, "inframachine") && strings.HasSuffix(name, "master-1.yaml") {
				made = name
			}
		}
		if report := s.validated(t, release.V419); report.Errors > 0 {
			t.Fatal(report)
		}
		s.replace(made, `failureDomain: "2"`, `failureDomain: "3"`)
		s.contains(s.validated(t, release.V419).String(), "master-machines-1.yaml:", "is 2, but ", "-master-1 is made with 3, at "+made)
	}
}
