package cloud_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/platform/aws/infra"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/cloudtest"
)

func awsIn(region string) func(testing.TB) cloudtest.Cloud {
	return func(tb testing.TB) cloudtest.Cloud {
		tb.Helper()
		return awstest.NewIn(tb, region)
	}
}

// The region has four zones, and no boot image of its own, so that one is copied.
func TestAWS(t *testing.T) {
	runSuite(t, subject{platform: "aws", start: awsIn("us-west-2"), discoveryCalls: 4, singleLook: "ec2:DescribeVpcAttribute"})
}

func TestAWSMachinesCanReadTheirConfigs(t *testing.T) {
	t.Parallel()
	account := awstest.New(t)
	u := newUser(t, account, "demo", small)
	u.run("create infrastructure")
	files := u.files()
	if string(account.UserData(u.infraID()+"-master-0")) != files["master.ign"] {
		t.Error("the master's user data is not master.ign")
	}
	var stub ignition.Config
	check(json.Unmarshal(account.UserData(u.infraID()+"-bootstrap"), &stub))
	address := *stub.Ignition.Config.Replace.Source
	download := func(address string) string {
		response, err := account.Proxy().Client().Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)))
		check(err)
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	if got := download(address); got != files["bootstrap.ign"] {
		t.Errorf("the bootstrap machine gets %.300s", got)
	}
	if got := download(strings.Replace(address, "Expires=", "Expires=1", 1)); !strings.Contains(got, "AccessDenied") {
		t.Errorf("an altered address gives %.100s", got)
	}
}

func TestAWSRefusesCredentialsForAnotherAccount(t *testing.T) {
	t.Parallel()
	home := awstest.New(t)
	empty := home.Inventory()
	u := newUser(t, home, "demo", small)
	u.run("create infrastructure")
	elsewhere := userIn(t, awstest.New(t), u.dir)
	for _, words := range []string{"create infrastructure", "destroy cluster"} {
		if done := elsewhere.try(t.Context(), words); done.err == nil || !strings.Contains(done.stderr, "but your credentials are for") {
			t.Errorf("slipway %s: %v\n%s", words, done.err, done.stderr)
		}
	}
	u.run("destroy cluster")
	u.expectInventory("after destroy", empty)
}

// One client that reaches an interface or a type argument adds 40 MB to the command, which this program holds too.
func TestAWSCallsThatAreNeverMadeAreNotLinked(t *testing.T) {
	t.Parallel()
	program := must(os.ReadFile(must(os.Executable())))
	for call, want := range map[string]bool{"CreateVpc": true, "AcceptAddressTransfer": false} {
		if linked := bytes.Contains(program, []byte("ec2.(*Client)."+call)); linked != want {
			t.Errorf("%s is linked: %t; see the comment of the package aws/account", call, linked)
		}
	}
}

func BenchmarkAWSDelays(b *testing.B) {
	benchmarkDelays(b, timing{
		start: awsIn("us-east-2"), provisioner: infra.Provisioner{},
		scale: 0.3, createPath: awstest.CreatePath, destroyPath: awstest.DestroyPath,
		// Cluster API's provider goes through the network, the security groups and the balancers in turn.
		stages: [][]cloud.Kind{
			{infra.KindRole, infra.KindPolicy, infra.KindProfile, infra.KindProfileRole, infra.KindImage},
			{
				infra.KindVPC, infra.KindHostnames, infra.KindSubnet, infra.KindInternetGateway, infra.KindAttachment, infra.KindAddress,
				infra.KindNATGateway, infra.KindRouteTable, infra.KindRoute, infra.KindAssociation, infra.KindEndpoint,
			},
			{infra.KindSecurityGroup, infra.KindRules},
			{infra.KindLoadBalancer, infra.KindBalancerSettings, infra.KindTargetGroup, infra.KindTargetSettings, infra.KindListener},
			{infra.KindZone, infra.KindZoneTags, infra.KindPrivateRecord, infra.KindPublicRecord},
			{infra.KindObject, infra.KindInstance, infra.KindTarget},
		},
	})
}
