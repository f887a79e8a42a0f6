package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/capi"
)

// withVPC has private subnets 1a, 1b and 3a, and public ones 2a and 2b, each in the zone of its letter.
// The main route table is the public one. The subnets 4a to 7a are each odd in some way.
func withVPC() *survey {
	s := regionOf("ab", "m6i.xlarge:ab")
	private := types.RouteTable{VpcId: new("vpc-1"), Routes: []types.Route{{NatGatewayId: new("nat-1")}, {GatewayId: new("local")}}}
	for i, id := range []string{"2b", "1b", "2a", "1a", "3a", "4a", "5a", "6a", "7a"} {
		subnet := types.Subnet{SubnetId: new("subnet-" + id), VpcId: new("vpc-1"), AvailabilityZone: new(region + id[1:]), CidrBlock: new(fmt.Sprintf("10.0.%d.0/24", i))}
		if id[0] != '2' {
			private.Associations = append(private.Associations, types.RouteTableAssociation{SubnetId: subnet.SubnetId})
		}
		s.subnets = append(s.subnets, subnet)
	}
	s.subnets[5].VpcId, s.subnets[6].CidrBlock, s.subnets[7].CidrBlock = new("vpc-2"), new("10.9.0.0/24"), nil
	s.subnets[8].AvailabilityZone = new(region + "-nyc-1a")
	s.routeTables = []types.RouteTable{
		{VpcId: new("vpc-1"), Associations: []types.RouteTableAssociation{{Main: new(true)}}, Routes: []types.Route{{GatewayId: new("igw-1")}}},
		private,
	}
	return s
}

// listing writes vpc.subnets from words such as 1a=NI: an ID, and a letter for each role.
func listing(words string) string {
	roles := strings.NewReplacer("N", "type: ClusterNode,", "I", "type: ControlPlaneInternalLB,", "E", "type: ControlPlaneExternalLB,",
		"R", "type: IngressControllerLB,", "B", "type: BootstrapNode,")
	var subnets []string
	for word := range strings.FieldsSeq(words) {
		id, letters, _ := strings.Cut(word, "=")
		subnets = append(subnets, "{id: subnet-"+id+", roles: ["+roles.Replace(letters)+"]}")
	}
	return "vpc: {subnets: [" + strings.Join(subnets, ", ") + "]}"
}

func TestFaultsInTheUsersSubnets(t *testing.T) {
	for _, c := range []struct{ subnets, entry, want string }{
		{"1a 2a 1b 2b", "", ""},
		{"1a 1b", "publish: Internal", ""},
		{"1a=NI 1b=NI 2a=ER 2b=ERB", "", ""},
		{"1a=NB 3a=IR", "publish: Internal", ""},
		{"1a 2a 9a", "", "subnets[2]: subnet-9a does not exist"},
		{"1a 2a 4a", "", "subnets[2]: subnet-4a is in vpc-2"},
		{"5a 2a", "", "subnets[0]: subnet-5a has the range 10.9.0.0/24, which is outside"},
		{"6a 2a", "", "subnets[0]: subnet-6a has no IPv4 range"},
		{"1a 2a 7a", "", "subnets[2]: subnet-7a is in the Local or Wavelength Zone"},
		{"2a 2b", "", "subnets: has no private subnet"},
		{"1a 1b 2a", "", "subnets: has no public subnet in us-east-1b"},
		{"1a 3a 2a", "", "subnets[1]: subnet-3a is a second private subnet in us-east-1a"},
		{"1a 2a", "compute: [platform: {aws: {zones: [us-east-1b]}}]", "zones[0]: us-east-1b has no subnet for nodes"},
		{"1a=NIR 2a=EB", "", "subnets[0]: subnet-1a is private, but its role IngressControllerLB needs a public"},
		{"1a=I 2a=NERB", "", "subnets[1]: subnet-2a is public, but its role ClusterNode needs a private"},
		{"1a=NI 1b=N 2a=ERB 2b=ER", "", "has no subnet with the role ControlPlaneInternalLB in us-east-1b"},
		{"1a=NI 2a=ER 2b=B", "", "has no subnet with the role BootstrapNode in us-east-1a"},
	} {
		_, _, findings := answered(clusterOf(t, listing(c.subnets), c.entry), withVPC())
		if len(findings) != min(1, len(c.want)) || !strings.Contains(findings.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.subnets, findings, c.want)
		}
	}
}

func TestOtherSubnetsMustBeMarked(t *testing.T) {
	seen := withVPC()
	seen.neighbours = seen.subnets[:5]
	seen.neighbours[0].Tags = []types.Tag{{Key: new("kubernetes.io/cluster/unmanaged")}}
	_, _, findings := answered(clusterOf(t, "subnets: [subnet-1a, subnet-2a]"), seen)
	if want := "platform.aws.subnets: leaves out subnet-1b, subnet-3a of vpc-1"; !strings.Contains(findings.Error(), want) {
		t.Errorf("got %v, want %s", findings, want)
	}
}

func TestRolesDecideWhatGoesWhere(t *testing.T) {
	cluster, _, findings := answered(clusterOf(t, "lbType: NLB, "+listing("1a=I 3a=N 1b=NI 2a=ER 2b=ERB")), withVPC())
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	documents := rendered(cluster)
	specs, findings := capi.Read(documents)
	got := []any{findings, specs.Cluster.InternalLB.Subnets, specs.Cluster.ExternalLB.Subnets}
	for _, machine := range specs.Machines {
		got = append(got, []string{machine.Subnet.ID})
	}
	if want := "[ [1a 1b] [2a 2b] [2b] [3a] [1b] [3a]]"; strings.ReplaceAll(fmt.Sprint(got), "subnet-", "") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	router := documents.Find("operator.openshift.io", "IngressController", "default")
	if want := `{"networkLoadBalancer":{"subnets":{"ids":["subnet-2a","subnet-2b"]}},"type":"NLB"}`; !strings.Contains(string(router.JSON), want) {
		t.Errorf("%s lacks %s", router.JSON, want)
	}
}
