package infra

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// advise adds the next step to a failure to make a resource, where Azure's words do not give it and trying again may not help.
func advise(err error) error {
	var fix string
	switch account.Reply(err).Code {
	case "OSProvisioningTimedOut":
		fix = `it has not fetched its Ignition config, and "slipway gather bootstrap" shows why`
	case "AllocationFailed", "ZonalAllocationFailed", "OverconstrainedAllocationRequest", "OverconstrainedZonalAllocationRequest":
		fix = "run the command again later, or give it another size in cluster-api/"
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

// adviseDeleting is for a master that Azure keeps as failed. Its disks may hold etcd's data, so only the user deletes them.
func (m machine) adviseDeleting(err error) error {
	deletion := func(kind, name string) string {
		return shellescape.QuoteCommand([]string{"az", kind, "delete", "--yes", "--subscription", m.azure.SubscriptionID, "--resource-group", m.group.Name, "--name", name})
	}
	commands := []string{deletion("vm", m.Name), deletion("disk", layout.OSDisk(m.Name))}
	for _, disk := range m.DataDisks {
		commands = append(commands, deletion("disk", layout.DataDisk(m.Name, disk.NameSuffix)))
	}
	return fmt.Errorf("%w\nIf it goes on failing, or is to move to another zone, delete it with all that is on its disks, and run the command again:\n  %s",
		err, strings.Join(commands, "\n  "))
}
