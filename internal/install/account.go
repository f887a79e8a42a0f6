package install

import (
	"cmp"
	"context"
	"fmt"

	"slipway/internal/platform"
)

// checkAccount returns the cluster's account, and refuses credentials for another than the one that it was made in.
// There a create would make a second cluster, and a destroy would find nothing and call that done.
func checkAccount(ctx context.Context, provisioner platform.Provisioner, cluster platform.Cluster, progress Progress) (string, error) {
	accounts, has := provisioner.(platform.Accounts)
	if !has {
		return "", nil
	}
	current, err := accounts.Account(ctx, cluster)
	if !progress.Live() {
		return current, err
	}
	if current != "" && progress.Account != "" && current != progress.Account {
		return "", fmt.Errorf("%s is in the account %s, but your credentials are for %s; use credentials for the first", cluster.InfraID, progress.Account, current)
	}
	return cmp.Or(progress.Account, current), err
}
