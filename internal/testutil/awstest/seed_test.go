package awstest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEqualAccountsHaveEqualInventories(t *testing.T) {
	var inventories [2][]string
	for i := range inventories {
		account := NewIn(t, "us-west-2")
		account.SeedNetwork()
		account.SeedUpstream("demo", "demo-b2c4d")
		account.SeedOperators("demo", "demo-b2c4d")
		inventories[i] = account.Inventory()
	}
	if diff := cmp.Diff(inventories[0], inventories[1]); diff != "" {
		t.Error(diff)
	}
	all := "\n" + strings.Join(inventories[0], "\n")
	for _, setting := range []string{"cidrIp=0.0.0.0/0", "cidrBlock=10.0.16.0/20", "size=1 ", "Id=i(demo-b2c4d-master-0)"} {
		if !strings.Contains(all, setting) {
			t.Errorf("the inventory lacks %s", setting)
		}
	}
	for kind, want := range map[string]int{"instance": 4, "natgateway": 6, "loadbalancer": 2, "classic-loadbalancer": 1, "bucket": 1, "file-system": 1, "zone": 3, "user": 1} {
		if got := strings.Count(all, "\n"+kind+"{"); got != want {
			t.Errorf("%d of %s, want %d", got, kind, want)
		}
	}
}
