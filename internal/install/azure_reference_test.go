package install

import (
	"testing"

	"slipway/internal/testutil"
	"slipway/internal/testutil/azuretest"
)

const partitionFile = "openshift/99_openshift-machineconfig_98-azure-var-partition.yaml"

func TestAzureManifestsEqualUpstreams(t *testing.T) {
	outputs := testutil.Reference(t, "outputs")
	cloud := azuretest.New(t)
	cloud.Setenv()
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
				// Upstream halves the machine network even where the subnets exist. We write their real ranges.
				"10.20.0.0/17\n      name: control", "10.20.0.0/24\n      name: control",
				"10.20.128.0/17\n      id: UNKNOWN\n      name: compute", "10.20.1.0/24\n      id: UNKNOWN\n      name: compute",
			}}.compare(t)
		})
	}
}
