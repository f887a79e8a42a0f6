package awstest

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/testutil/cloudtest"
)

func (a *Account) try(r *request) *node { return a.answer(r).doc }

func (a *Account) tryForm(service, action string, pairs ...string) *node {
	return a.try(formRequest(service, a.region, action, pairs...))
}

func (a *Account) idOf(k *kind, name string) (id string) {
	a.inspect(func(c call) { id = with(c.live(k), "value", name).get(k.id) })
	return id
}

func launchIn(subnet string, pairs ...string) []string {
	return append([]string{"MinCount", "1", "MaxCount", "1", "ImageId", Image, "InstanceType", "m6i.xlarge", "SubnetId", subnet}, pairs...)
}

func TestWhatAWSRefuses(t *testing.T) {
	a := New(t)
	a.SeedUpstream("demo", "demo-b2c4d")
	vpc, subnet := a.idOf(vpcs, "demo-b2c4d-vpc"), a.idOf(subnets, "demo-b2c4d-subnet-private-us-east-1a")
	bare := a.create(vpcs, nil, "CidrBlock", "10.1.0.0/16")
	bareSubnet := a.create(subnets, nil, "VpcId", bare, "CidrBlock", "10.1.0.0/24", "AvailabilityZone", "us-east-1e")
	a.create(tables, nil, "VpcId", bare, "ClientToken", "used")
	a.SetQuota("ec2", "L-0263D0A3", 3)
	a.Deny("iam:Delete*")
	before := a.Inventory()
	for _, c := range []struct {
		code, service, action string
		pairs                 []string
	}{
		{"DependencyViolation", ec2, "DeleteSubnet", []string{"SubnetId", subnet}},
		{"DependencyViolation", ec2, "DeleteSecurityGroup", []string{"GroupId", a.idOf(groups, "demo-b2c4d-lb")}},
		{"DependencyViolation", ec2, "DetachInternetGateway", []string{"VpcId", vpc, "InternetGatewayId", a.idOf(gateways, "demo-b2c4d-igw")}},
		{"DependencyViolation", ec2, "DeleteRouteTable", []string{"RouteTableId", a.idOf(tables, "demo-b2c4d-rt-public-us-east-1a")}},
		{"InvalidIPAddress.InUse", ec2, "ReleaseAddress", []string{"AllocationId", a.idOf(addresses, "demo-b2c4d-eip-common")}},
		{"AddressLimitExceeded", ec2, "AllocateAddress", nil},
		{"Gateway.NotAttached", ec2, "CreateNatGateway", []string{"SubnetId", bareSubnet}},
		{"IdempotentParameterMismatch", ec2, "CreateRouteTable", []string{"VpcId", vpc, "ClientToken", "used"}},
		{"InvalidParameterValue", ec2, "RunInstances", launchIn(subnet, "Placement.AvailabilityZone", "us-east-1b")},
		{"InvalidParameterValue", ec2, "RunInstances", launchIn(subnet, "UserData", base64.StdEncoding.EncodeToString(make([]byte, longestUserData+1)))},
		{"InvalidAMIID.NotFound", ec2, "RunInstances", launchIn(subnet, "ImageId", "ami-00000000")},
		{"Unsupported", ec2, "RunInstances", launchIn(bareSubnet)},
		{"ValidationError", elb, "CreateLoadBalancer", []string{"Name", "internal-api", "Subnets.member.1", subnet}},
		{"InvalidSubnet", elb, "CreateLoadBalancer", []string{"Name", "api", "Subnets.member.1", bareSubnet}},
		{"DuplicateLoadBalancerName", elb, "CreateLoadBalancer", []string{"Name", "demo-b2c4d-ext", "Scheme", "internal"}},
		{"AccessDenied", iam, "DeleteRole", []string{"RoleName", "demo-b2c4d-master-role"}},
	} {
		if got := a.tryForm(c.service, c.action, c.pairs...).get("Code"); got != c.code {
			t.Errorf("%s %.80s: the code is %q, want %s", c.action, c.pairs, got, c.code)
		}
	}
	if !slices.Equal(before, a.Inventory()) {
		t.Error("a refused call changed something")
	}
}

func TestATokenMakesOneResource(t *testing.T) {
	a := New(t)
	launch := launchIn(a.SharedNetwork().Private[0], "ClientToken", "one")
	id := a.Do(ec2, "RunInstances", launch...)
	a.Do(ec2, "TerminateInstances", "InstanceId.1", id)
	if again := a.tryForm(ec2, "RunInstances", launch...); again.get("instanceId") != id || instances.stateIn(again).text != "terminated" {
		t.Errorf("the second reply is %s", again.bytes())
	}
}

func TestListsArePagedAndShuffled(t *testing.T) {
	a := New(t)
	a.SeedNetwork()
	read := func(behaviour cloudtest.Behaviour) (ids []string, pages int) {
		a.Behave(behaviour)
		for token := ""; pages == 0 || token != ""; pages++ {
			page := a.tryForm(ec2, "DescribeSubnets", "Filter.1.Name", "tag:Name", "Filter.1.Value.1", "shared-*", "NextToken", token)
			for _, subnet := range page.list(subnets.list) {
				ids = append(ids, subnet.get(subnets.id))
			}
			token = page.get("nextToken")
		}
		return ids, pages
	}
	plain, _ := read(cloudtest.Behaviour{})
	awkward, pages := read(cloudtest.Behaviour{Shuffle: 1, PageSize: 4})
	if len(plain) != 6 || pages != 2 || slices.Equal(plain, awkward) || !slices.Equal(slices.Sorted(slices.Values(plain)), slices.Sorted(slices.Values(awkward))) {
		t.Errorf("%v came as %v, in %d pages", plain, awkward, pages)
	}
}

func TestResourcesTakeTime(t *testing.T) {
	a := New(t)
	subnet := a.SharedNetwork().Private[0]
	a.Behave(cloudtest.Behaviour{TimeScale: 100})
	id := a.tryForm(ec2, "RunInstances", launchIn(subnet)...).get("instanceId")
	expect := func(want string) {
		t.Helper()
		if doc := a.tryForm(ec2, "DescribeInstances", "InstanceId.1", id); doc.get("Code")+instances.stateIn(doc).text != want {
			t.Errorf("want %s, got %.300s", want, doc.bytes())
		}
	}
	expect("pending")
	a.tryForm(ec2, "TerminateInstances", "InstanceId.1", id)
	expect("shutting-down")
	a.Behave(cloudtest.Behaviour{Lag: time.Hour})
	expect("InvalidInstanceID.NotFound")
}

func TestRecordsAreDeletedByExactValue(t *testing.T) {
	a := New(t)
	records := zonesPath + "/" + a.SeedZone("example.org") + "/rrset"
	for _, step := range []struct{ action, address, complaint string }{
		{"CREATE", "192.0.2.1", ""},
		{"CREATE", "192.0.2.2", "already exists"},
		{"DELETE", "192.0.2.2", "do not match"},
		{"DELETE", "192.0.2.1", ""},
		{"DELETE", "192.0.2.1", "not found"},
		{"CREATE", "192.0.2.1", ""},
	} {
		record := branch("ResourceRecordSet", leaf("Name", "*.example.org."), leaf("Type", "A"), leaf("TTL", "60"), branch("ResourceRecords", branch("ResourceRecord", leaf("Value", step.address))))
		body := branch("ChangeResourceRecordSetsRequest", branch("ChangeBatch", branch("Changes", branch("Change", leaf("Action", step.action), record))))
		if got := a.try(restRequest(route53, homeRegion, http.MethodPost, records, body.bytes())).get("Message"); !strings.Contains(got, step.complaint) || step.complaint == "" && got != "" {
			t.Errorf("%v: the message is %q", step, got)
		}
	}
	if listed := a.try(restRequest(route53, homeRegion, http.MethodGet, records, nil)); !listed.has("Name", `\052.example.org.`) {
		t.Errorf("the records are %s", listed.bytes())
	}
}
