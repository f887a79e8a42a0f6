package infra

import (
	"fmt"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// advise adds the next step to a failure to make a resource, where Azure's words do not give it and trying again may not help.
func advise(name string, err error) error {
	anew := fmt.Sprintf("delete the machine and its disk %s, and run the command again", layout.OSDisk(name))
	var fix string
	switch account.Reply(err).Code {
	case "OSProvisioningTimedOut":
		fix = `it has not fetched its Ignition config, and "slipway gather bootstrap" shows why; if Azure then goes on counting it as failed, ` + anew
	case "AllocationFailed", "ZonalAllocationFailed", "OverconstrainedAllocationRequest", "OverconstrainedZonalAllocationRequest":
		fix = "run the command again later, or give it another size in cluster-api/; for another zone, " + anew
	case "PrivateIPAddressIsAllocated", "PrivateIPAddressInUse":
		fix = addressFix
	case "DnsRecordInUse", "StorageAccountAlreadyTaken":
		fix = `the name comes from the infra ID, so run "slipway destroy cluster" and start again`
	case "KeyBasedAuthenticationNotPermitted":
		fix = "a policy has turned off the storage account's shared-key access; exempt the cluster's resource group from it, and turn that on"
	case "AuthenticationFailed":
		fix = "check this machine's clock, which must be right to within 15 minutes"
	case "AuthorizationFailure":
		fix = "a policy may have closed the storage account's firewall; let this machine and the cluster's network through"
	default:
		return err
	}
	return fmt.Errorf("%w; %s", err, fix)
}

// addressFix is for when the internal load balancer's address is taken.
const addressFix = "change privateIP in cluster-api/02_azure-cluster.yaml to a free one in the masters' subnet"
