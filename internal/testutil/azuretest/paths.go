package azuretest

import (
	"strings"
	"time"
)

// CreatePath is the longest chain of nominal times in making a cluster, which no installer can beat.
// The chains are those of Azure's references, and that a machine needs its name server, role and config to boot.
func CreatePath(marketplace bool) time.Duration {
	longest := max(
		making(securityGroups, virtualNetworks, loadBalancers, interfaces),
		making(privateZones, zoneLinks),
		making(identities, roleAssignments),
		making(storageAccounts, containers),
	)
	if !marketplace {
		longest = max(longest, making(storageAccounts, containers, imageVersions)+copyTime)
	}
	return making(groups, virtualMachines) + longest
}

// DestroyPath is the nominal time that it takes to delete a group with its machines.
func DestroyPath() time.Duration {
	kinds := kindsByKey()
	return kinds[strings.ToLower(groups)].deleting + kinds[strings.ToLower(virtualMachines)].deleting
}

func making(chain ...string) (total time.Duration) {
	kinds := kindsByKey()
	for _, name := range chain {
		total += kinds[strings.ToLower(name)].making
	}
	return total
}
