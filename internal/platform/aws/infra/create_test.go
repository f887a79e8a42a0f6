package infra

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/testutil/cloudtest"
)

func (f *fixture) userData(name string) (data []byte) {
	f.aside(func(ctx context.Context, s *site) {
		live := must(s.EC2.DescribeInstanceAttribute(ctx, &ec2.DescribeInstanceAttributeInput{InstanceId: new(namedID(f, s.instances, name)), Attribute: types.InstanceAttributeNameUserData}))
		data = must(base64.StdEncoding.DecodeString(*live.UserData.Value))
	})
	return data
}

func (f *fixture) expectNothingToDo() {
	f.Helper()
	f.take()
	if changes, calls := f.create(), cloudtest.Mutations(f.take()); len(changes)+len(calls) > 0 {
		f.Errorf("a second run made %v with %v", changes, calls)
	}
}

func TestMachinesGetTheirConfigsAndTheBootstrapGoes(t *testing.T) {
	f := smallCluster(t)
	f.create()
	f.expectNothingToDo()
	if got := f.userData(infraID + "-master-0"); !bytes.Equal(got, f.order.Ignition["master"]) {
		t.Errorf("the master has %s", got)
	}
	var stub struct {
		Ignition struct {
			Config struct{ Replace struct{ Source string } }
		}
	}
	f.check(json.Unmarshal(f.userData(infraID+"-bootstrap"), &stub))
	address := stub.Ignition.Config.Replace.Source
	// Ignition sends no header of S3's, so none may be signed.
	if signed := must(url.Parse(address)).Query(); signed.Get("X-Amz-SignedHeaders") != "host" || signed.Get("X-Amz-Expires") != "3600" {
		t.Errorf("the address is signed with %v", signed)
	}
	reply := must(f.aws.Proxy().Client().Get(address))
	defer reply.Body.Close()
	if got := must(io.ReadAll(reply.Body)); !bytes.Equal(got, f.order.Ignition["bootstrap"]) {
		t.Errorf("the address gives %s", got)
	}

	machines := must(provisioner.Machines(t.Context(), f.order.Cluster))
	got := mapped(machines, func(m platform.Machine) string {
		return fmt.Sprint(m.Name, " ", m.Role, " ", m.State, " ", m.Zone, " ", m.Type, " ", m.Subnet[1], " ", m.Address.IsPrivate(), " ", m.PublicSSH.IsValid())
	})
	if want := []string{
		infraID + "-bootstrap bootstrap running us-east-1a m6i.2xlarge " + infraID + "-subnet-public-us-east-1a true true",
		infraID + "-master-0 master running us-east-1a m6i.2xlarge " + infraID + "-subnet-private-us-east-1a true false",
	}; !slices.Equal(got, want) {
		t.Errorf("the machines are %q, want %q", got, want)
	}
	if console := must(provisioner.Console(t.Context(), f.order.Cluster, machines[0])); !bytes.Contains(console, []byte("Linux")) {
		t.Errorf("the console shows %.100q", console)
	}
	f.aws.Do("ec2", "CreateVpc", append(taggedAs("vpc", "Name", "other", layout.ClusterTagPrefix+"not-openshift", "owned"), "CidrBlock", "10.9.0.0/16")...)
	listed := must(provisioner.List(t.Context(), "us-east-1"))
	if want := (platform.Listing{Name: "demo", InfraID: infraID, Platform: "aws", Region: "us-east-1", Machines: 2, Running: 2}); !slices.Equal(listed, []platform.Listing{want}) {
		t.Errorf("the clusters are %+v", listed)
	}

	f.expect(1, "security-group", layout.BootstrapSSH)
	f.loseDirectory()
	f.check(provisioner.DestroyBootstrap(t.Context(), f.order.Cluster))
	for _, line := range f.aws.Inventory() {
		if strings.Contains(strings.ToLower(line), "bootstrap") {
			t.Errorf("there is still %s", line)
		}
	}
	f.expect(1, "instance")
	f.expect(2, "security-group", "fromPort=22 groups")
}

func TestABucketThatMayStayIsOnlyAWarning(t *testing.T) {
	for setting, stops := range map[string]bool{"bestEffortDeleteIgnition: true": false, "bestEffortDeleteIgnition: false": true} {
		t.Run(setting, func(t *testing.T) {
			f := inAccount(t, "us-east-1").configure(oneZone+", "+setting, small)
			f.create()
			f.aws.Deny("s3:Delete*")
			if err := provisioner.DestroyBootstrap(t.Context(), f.order.Cluster); stops {
				f.expectError(err, "the bucket openshift-bootstrap-data-"+infraID, "AccessDenied")
			} else {
				f.check(err)
			}
			f.expect(1, "instance")
		})
	}
}

func TestEditsTakeEffect(t *testing.T) {
	f := inAccount(t, "us-east-1").configure(oneZone+", userTags: {a: '1', b: '2', c: '3', d: '4', e: '5', f: '6', g: '7', h: '8', team: R+D/web}", small)
	f.edit(masterFile, "instanceType: m6i.2xlarge", "instanceType: m5.4xlarge\n  nonRootVolumes: [{deviceName: /dev/sdb, size: 77, type: gp3}]")
	f.edit(masterFile, "size: 120", "size: 234")
	f.edit(masterFile, "httpTokens: optional", "httpTokens: required")
	f.edit(clusterFile, "  network:\n", "  network:\n    additionalNodeIngressRules: [{description: mine, protocol: '6', fromPort: 8443, toPort: 8443, cidrBlocks: [192.0.2.0/24]}]\n")
	f.edit(clusterFile, "    additionalListeners:\n", "    additionalListeners:\n    - {port: 8132}\n")
	f.create()
	f.expectNothingToDo()
	f.expect(1, "instance", "master-0", "m5.4xlarge", "httpTokens=required", "R+D/web")
	s := f.site()
	sizes := mapped(must(s.EC2.DescribeVolumes(t.Context(), &ec2.DescribeVolumesInput{Filters: filter("tag:Name", infraID+"-master-0")})).Volumes, func(v types.Volume) int32 { return *v.Size })
	if !slices.Equal(distinct(sizes), []int32{77, 234}) {
		t.Errorf("the master's volumes have %v GiB", sizes)
	}
	f.expect(1, "security-group", "description=mine", "8443")
	f.expect(1, "targetgroup", "Port=8132", "master-0")
	f.expect(1, "zone", "R+D/web", "owned")

	f.order.Ignition["bootstrap"] = []byte("{}")
	if changes := f.create(); len(changes) != 1 || changes[0].Kind != string(KindObject) {
		t.Errorf("a new bootstrap.ign made %v", changes)
	}
	for _, edit := range [][4]string{
		{masterFile, "m5.4xlarge", "m5.2xlarge", "its type is m5.4xlarge, but the manifests say m5.2xlarge"},
		{masterFile, "subnet-private", "subnet-public", "its subnet is"},
		{clusterFile, "192.0.2.0/24", "192.0.2.0/25", `"mine" lets in tcp 8443-8443 from 192.0.2.0/24`},
		{clusterFile, "10.0.0.0/18", "10.0.0.0/19", "its range is 10.0.0.0/18"},
	} {
		f.edit(edit[0], edit[1], edit[2])
		f.expectError(provisioner.Admit(t.Context(), f.order), edit[3])
		f.edit(edit[0], edit[2], edit[1])
	}
}

func TestAdmitRefusesWhatCannotBeMade(t *testing.T) {
	f := smallCluster(t)
	f.check(provisioner.Admit(t.Context(), f.order))
	for want, spoil := range map[string]func(){
		"master-0.yaml:10:3: spec.spotMarketOptions: is not a field": func() { f.edit(masterFile, "\nspec:\n", "\n\n\nspec:\n  spotMarketOptions: {}\n") },
		"spec.s3Bucket.name: is a name that cannot be changed":       func() { f.edit(clusterFile, "openshift-bootstrap-data", "my-own") },
		"spec.subnet: is not among the subnets":                      func() { f.edit(masterFile, "us-east-1a", "us-east-1b") },
		"is outside the VPC's range":                                 func() { f.edit(clusterFile, "10.0.0.0/18", "10.1.0.0/18") },
		"the instance profile mine: it does not exist":               func() { f.edit(masterFile, infraID+"-master-profile", "mine") },
		"the image ami-0123456789abcdeff: it does not exist":         func() { f.edit(masterFile, "abcdef0", "abcdeff") },
		"spec.failureDomain: is not a field": func() {
			f.edit(strings.Replace(masterFile, "inframachine", "machine", 1), "\nspec:\n", "\nspec:\n  failureDomain: us-east-1b\n")
		},
		"spec.additionalTags.team: has more than the letters": func() { f.configure(oneZone+", userTags: {team: 'a,b'}", small) },
		"differs from another key only by case":               func() { f.configure(oneZone+", userTags: {team: a, Team: b}", small) },
		"description: is not one that EC2 takes":              func() { f.edit(clusterFile, "description: SSH", "description: Bob's") },
		"apiServerPort: is not a value":                       func() { f.edit("cluster-api/01_capi-cluster-0.yaml", "6443", "443") },
		"has no AWSCluster":                                   func() { delete(f.files, clusterFile) },
		"AWSMachines for 0 masters":                           func() { delete(f.files, masterFile) },
		"has 16385 bytes, and EC2 allows 16384":               func() { f.order.Ignition["master"] = make([]byte, userDataLimit+1) },
		"has no public subnet for a NAT gateway":              func() { f.configure(oneZone, small, "publish: Internal") },
	} {
		f.configure(oneZone, small)
		spoil()
		f.expectError(provisioner.Admit(t.Context(), f.reread().order), want)
	}
	if changed := cloudtest.Mutations(f.take()); len(changed) > 0 {
		t.Errorf("Admit made %v", changed)
	}
}

const trustPolicy = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}`

func TestAnInternalClusterInTheUsersOwnEverything(t *testing.T) {
	f := inAccount(t, "us-east-1")
	shared := f.aws.SharedNetwork()
	for _, subnet := range slices.Concat(shared.Public, shared.Private[1:]) {
		f.aws.Do("ec2", "CreateTags", "ResourceId.1", subnet, "Tag.1.Key", layout.UnmanagedTag, "Tag.1.Value", "true")
	}
	for _, role := range []string{"for-masters", "for-workers"} {
		f.aws.Do("iam", "CreateRole", "RoleName", role, "AssumeRolePolicyDocument", trustPolicy)
	}
	f.aws.Do("iam", "CreateInstanceProfile", "InstanceProfileName", "workers")
	f.aws.Do("iam", "AddRoleToInstanceProfile", "InstanceProfileName", "workers", "RoleName", "for-workers")
	extra := f.aws.Do("ec2", "CreateSecurityGroup", "VpcId", shared.VPC, "GroupName", "extra", "GroupDescription", "the user's")
	before := f.aws.Inventory()
	f.configure(fmt.Sprintf("hostedZone: %s, hostedZoneRole: 'arn:aws:iam::111122223333:role/dns', vpc: {subnets: [{id: %s}]}", shared.Zone, shared.Private[0]),
		"publish: Internal", "credentialsMode: Passthrough",
		"controlPlane: {name: master, replicas: 1, platform: {aws: {iamRole: for-masters, additionalSecurityGroupIDs: ["+extra+"]}}}",
		"compute: [{name: worker, replicas: 0, platform: {aws: {iamProfile: workers}}}]")
	for _, change := range f.create() {
		if oneOf(change.Kind, "vpc", "subnet", "nat gateway", "hosted zone", "iam role", "public dns record") {
			t.Errorf("it made the %s %s", change.Kind, change.Name)
		}
	}
	f.expectNothingToDo()
	if !slices.ContainsFunc(f.calls, func(call cloudtest.Call) bool { return call.Name == "sts:AssumeRole" }) {
		t.Error("the zone's role was not assumed")
	}
	f.expect(1, "loadbalancer", "Scheme=internal")
	f.expect(1, "loadbalancer")
	f.expect(2, "instance", "groupName=extra")
	f.expect(2, "record", "api", "PrivateZone=true")
	for kind, count := range map[string]int{"subnet": 1, "zone": 1, "role": 2} {
		f.expect(count, kind, layout.ClusterTagPrefix+infraID, "alue=shared")
	}
	if s := f.site(); !s.shares(tagsOf(must(s.profile(t.Context(), "workers")).Tags)) {
		t.Error("the workers' profile is not tagged as shared")
	}
	if report := must(provisioner.Inspect(t.Context(), f.order.Cluster)); len(report.Recorded) == 0 {
		t.Error("no tag records the layouts")
	}
	f.loseDirectory()
	f.destroyTo(before)
}

func TestGovCloudHasNoAliases(t *testing.T) {
	f := smallCluster(t)
	empty := f.aws.Inventory()
	// The stand-in has only the commercial partition.
	b, err := newBuilder(t.Context(), f.order)
	f.check(err)
	b.Partition = layout.PartitionOf("us-gov-west-1")
	must(b.build().Run(t.Context(), f.order))
	f.expectNothingToDo()
	f.expect(3, "record", "Type=CNAME", "elb.")
	f.expect(1, "bucket", "arn:aws-us-gov:s3:::")
	f.destroyTo(empty)
}

func TestWhatDiedSinceIsMadeAgain(t *testing.T) {
	f := smallCluster(t)
	f.create()
	s := f.site()
	f.aws.Do("ec2", "StopInstances", "InstanceId.1", namedID(f, s.instances, infraID+"-bootstrap"))
	f.aws.Do("ec2", "TerminateInstances", "InstanceId.1", namedID(f, s.instances, infraID+"-master-0"))
	f.aws.Do("ec2", "DeleteNatGateway", "NatGatewayId", namedID(f, s.natGateways, infraID+"-nat-us-east-1a"))
	lb, _, _ := s.balancerNamed(t.Context(), infraID+"-ext")
	f.aws.Do("elasticloadbalancing", "DeleteLoadBalancer", "LoadBalancerArn", *lb.LoadBalancerArn)
	f.create()
	f.expectNothingToDo()
	f.expect(2, "instance", "name=running")
	f.expect(1, "natgateway", "available")
	f.expect(2, "loadbalancer")
}

// An earlier run's resources are listed late. A resumed run waits for them, and any other is like one that did not wait long enough.
func TestWhatIsListedLateIsNotMadeTwice(t *testing.T) {
	for name, resumed := range map[string]bool{"in time": true, "too late": false} {
		t.Run(name, func(t *testing.T) {
			f := smallCluster(t)
			f.aws.Behave(cloudtest.Behaviour{Lag: time.Second})
			earlier := map[string]string{
				"vpc":              f.aws.Do("ec2", "CreateVpc", append(ownedAs("vpc", infraID+"-vpc"), "CidrBlock", "10.0.0.0/16")...),
				"internet-gateway": f.aws.Do("ec2", "CreateInternetGateway", ownedAs("internet-gateway", infraID+"-igw")...),
				"elastic-ip":       f.aws.Do("ec2", "AllocateAddress", ownedAs("elastic-ip", infraID+"-eip-us-east-1a")...),
			}
			f.aws.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
				if call.Name == "ec2:CreateSubnet" {
					f.aws.Behave(cloudtest.Behaviour{})
				}
				return cloudtest.None
			})
			f.order.Resumed = resumed
			f.create()
			if resumed && slices.ContainsFunc(f.take(), func(call cloudtest.Call) bool { return call.Name == "ec2:CreateVpc" }) {
				t.Error("it asked for a second VPC")
			}
			for kind := range earlier {
				f.expect(1, kind, "value="+infraID+"-")
			}
			if kept := namedID(f, f.site().vpcs, infraID+"-vpc"); kept != earlier["vpc"] {
				t.Errorf("the VPC is %s, but the earlier run may have built on %s", kept, earlier["vpc"])
			}
			f.expectNothingToDo()
		})
	}
}

func TestADeregisteredCopyOfTheImageIsMadeAgain(t *testing.T) {
	f := inAccount(t, "us-west-2").configure(oneZone, small)
	f.aws.Deny("ec2:RunInstances")
	f.expectError(errOf(provisioner.Create(t.Context(), f.order)), "RunInstances")
	f.aws.Deny()
	f.aws.Do("ec2", "DeregisterImage", "ImageId", namedID(f, f.site().images, infraID+"-ami-us-west-2"))
	f.create()
	f.expect(2, "instance")
}

func TestRefusalsThatPassAreToldFromThoseThatStay(t *testing.T) {
	for text, passes := range map[string]bool{
		"ValidationError: The VPC ID 'vpc-1' is not found":                                                true,
		"InvalidParameterValue: route table rtb-1 and network gateway igw-1 belong to different networks": true,
		"InvalidParameterValue: IAM Instance Profile \"p\" has no associated IAM Roles":                   true,
		"ValidationError: Health check timeout '10' must be smaller than the interval '5'":                false,
		"InvalidParameterValue: User data is limited to 16384 bytes":                                      false,
	} {
		if code, message, _ := strings.Cut(text, ": "); tooSoon(account.Refusal(&code, &message)) != passes {
			t.Errorf("%s: want %t", text, passes)
		}
	}
}

func TestRoute53IsAskedSeldomAboutAChange(t *testing.T) {
	f := smallCluster(t)
	f.aws.Reword("route53:GetChange", "INSYNC", "PENDING")
	ctx, enough := context.WithCancel(t.Context())
	defer enough()
	// There are three records, so the fourth question is the second about one of them.
	var asked []time.Time
	f.aws.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		if call.Name == "route53:GetChange" {
			if asked = append(asked, time.Now()); len(asked) == 4 {
				enough()
			}
		}
		return cloudtest.None
	})
	f.expectError(errOf(provisioner.Create(ctx, f.order)), "canceled")
	f.aws.Faults().Inject(nil)
	if pause := asked[3].Sub(asked[0]); pause < time.Second {
		t.Errorf("it asked again after %s", pause)
	}
}
