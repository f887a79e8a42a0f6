package installconfig

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/diag"
)

const (
	awsSubnets = "vpc: {subnets: [id: subnet-a]}"
	awsKey     = "arn:aws:kms:us-east-1:111122223333:key/k"
	awsRole    = "hostedZone: Z1, hostedZoneRole: 'arn:aws:iam::111122223333:role/dns'"
)

// onAWS returns an install-config with settings under platform.aws, and other top-level entries.
func onAWS(settings string, entries ...string) string {
	return file(append([]string{"platform: {aws: {region: us-east-1, " + settings + "}}"}, entries...)...)
}

func awsMasters(settings string) string {
	return "controlPlane: {platform: {aws: {" + settings + "}}}"
}

// awsRoles lists a subnet for each word, with the roles that + joins in it.
func awsRoles(words string) string {
	var subnets []string
	for i, roles := range strings.Fields(words) {
		subnets = append(subnets, fmt.Sprintf("{id: subnet-%d, roles: [type: %s]}", i, strings.ReplaceAll(roles, "+", ", type: ")))
	}
	return "vpc: {subnets: [" + strings.Join(subnets, ", ") + "]}"
}

func TestAWSVerdicts(t *testing.T) {
	const private, public = "ClusterNode+ControlPlaneInternalLB ", "BootstrapNode+IngressControllerLB+ControlPlaneExternalLB "
	masters := func(settings string) string { return onAWS("", awsMasters(settings)) }
	var tags []string
	for i := range 26 {
		tags = append(tags, fmt.Sprintf("k%d: v", i))
	}
	checkVerdicts(t, options, diag.Error, []verdict{
		{onAWS(""), ""},
		{file("platform: {aws: {}}"), "platform.aws.region: is missing"},
		{file("platform: {aws: {region: us-east-1a}}", awsMasters("zones: [us-east-1a]")), "region: is not a region's name"},
		{onAWS("", "publish: Mixed"), "publish: Mixed needs platform azure"},
		{onAWS("", "publish: Internal"), ""},
		{onAWS("", "controlPlane: {architecture: s390x}"), "platform aws has no s390x machines"},
		{onAWS("", "metadata: {name: internal.a}"), "metadata.name: would start"},
		{onAWS("", "metadata: {name: internals}"), ""},
		{onAWS("lbType: ALB"), "lbType: is not a known value; use Classic or NLB"},
		{onAWS("", "capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress, MachineAPI, CloudCredential]}"), "leaves out CloudControllerManager"},

		{masters("zones: [us-east-1a, us-west-2a]"), "controlPlane.platform.aws.zones[1]: is not a zone of the region"},
		{masters("zones: [us-east-1a, US-EAST-1A]"), "zones[1]: repeats us-east-1a"},
		{masters("type: huge"), "type: is not an instance type"},
		{masters("amiID: rhcos"), "amiID: is not an image's ID"},
		{onAWS("amiID: rhcos"), " platform.aws.amiID: is not an image's ID"},
		{masters("rootVolume: {iops: 0, size: 0, type: ''}, type: '', metadataService: {}"), ""},
		{masters("rootVolume: {size: 8}"), "size: is less than the 16 GiB"},
		{masters("rootVolume: {type: st1}"), "type: is not a known value"},
		{masters("rootVolume: {type: io2}"), "controlPlane.platform.aws.rootVolume.iops: is missing"},
		{masters("rootVolume: {iops: -1}"), "iops: is negative"},
		{onAWS("defaultMachinePlatform: {rootVolume: {type: io1}}"), "defaultMachinePlatform.rootVolume.iops: is missing"},
		{onAWS("defaultMachinePlatform: {rootVolume: {iops: 4000}}", awsMasters("rootVolume: {type: gp2}")), "defaultMachinePlatform.rootVolume.iops: cannot be set for a volume of type gp2"},
		{masters("rootVolume: {kmsKeyARN: mine}"), "is not a KMS key's ARN"},
		{masters("rootVolume: {kmsKeyARN: '" + strings.Replace(awsKey, "east", "west", 1) + "'}"), "is a key of another region"},
		{masters("iamRole: a, iamProfile: b"), "iamRole: is set beside iamProfile"},
		{masters("iamRole: 'arn:aws:iam::111122223333:role/a'"), "iamRole: is not a role's name"},
		{masters("iamProfile: a/b"), "iamProfile: is not an instance profile's name"},
		{masters("additionalSecurityGroupIDs: [sg-a]"), "must be in the cluster's VPC"},
		{onAWS(awsSubnets, awsMasters("additionalSecurityGroupIDs: [sg-a, web]")), "IDs[1]: is not a security group's ID"},
		{onAWS(awsSubnets, awsMasters("additionalSecurityGroupIDs: [sg-a, sg-a]")), "IDs[1]: repeats sg-a"},

		{onAWS("subnets: [subnet-a], " + awsSubnets), "platform.aws.subnets: is the older form"},
		{onAWS("subnets: [subnet-a, subnet-a]"), "platform.aws.subnets[1]: repeats subnet-a"},
		{onAWS("subnets: [id: subnet-a]"), "move entries with `id:` to platform.aws.vpc.subnets"},
		{onAWS("vpc: {subnets: [id: vpc-a]}"), "vpc.subnets[0]: does not give a subnet's ID"},
		{onAWS(awsRoles(private + public)), ""},
		{onAWS(awsRoles(private + "BootstrapNode+IngressControllerLB")), "has no subnet with the role ControlPlaneExternalLB"},
		{onAWS(awsRoles(private+public), "publish: Internal"), "subnets[1].roles[2].type: is for a load balancer that"},
		{onAWS(awsRoles(private + public + "ClusterNode+ClusterNode")), "subnets[2].roles[1].type: repeats"},
		{onAWS(awsRoles(private + public + "ControlPlaneInternalLB+ControlPlaneExternalLB")), "needs a public subnet, and"},
		{onAWS(awsRoles(private + strings.Repeat(public, 11))), "has 11 subnets with the role IngressControllerLB"},
		{onAWS(strings.TrimSuffix(awsRoles(private+public), "]}") + ", id: subnet-a]}"), "subnets[2].roles: is missing"},
		{onAWS("", "networking: {clusterNetworkMTU: 8901}"), ""},
		{onAWS("", "networking: {clusterNetworkMTU: 8902}"), "clusterNetworkMTU: is out of range"},
		{onAWS("", "networking: {clusterNetworkMTU: 1400, networkType: Calico}"), "clusterNetworkMTU: is only for"},

		{onAWS("hostedZone: Z1"), "hostedZone: must be associated"},
		{onAWS(awsSubnets + ", hostedZone: example.com"), "hostedZone: is not a hosted zone's ID"},
		{onAWS(awsSubnets + ", hostedZoneRole: dns"), "hostedZoneRole: is only for"},
		{onAWS(awsSubnets + ", hostedZone: Z1, hostedZoneRole: dns"), "is not a role's ARN"},
		{onAWS(awsSubnets + ", " + awsRole), "credentialsMode: lets the cluster mint"},
		{onAWS(awsSubnets+", "+awsRole, "credentialsMode: Passthrough"), ""},
		{onAWS("serviceEndpoints: [{name: ec2, url: 'http://a'}]"), "[0].url: is not the HTTPS address"},
		{onAWS("serviceEndpoints: [{name: ec2, url: 'https://me:SECRET@a'}]"), "[0].url: is not the HTTPS address"},
		{onAWS("serviceEndpoints: [{name: ec2, url: a/b}]"), "[0].url: is not the HTTPS address"},
		{onAWS("serviceEndpoints: [{url: a}]"), "[0].name: is not a service's name"},
		{onAWS("serviceEndpoints: [{name: s3, url: a}, {name: S3, url: b}]"), "[1].name: gives s3 a second endpoint"},
		{onAWS("userTags: {cost center: 1234, app.io/x: 'a@b,c'}"), ""},
		{onAWS("userTags: {name: a}"), "userTags.name: is a tag that AWS or the cluster sets"},
		{onAWS("userTags: {'aws:x': a}"), "is a tag that AWS"},
		{onAWS("userTags: {a.openshift.io/b: c}"), "is a tag that AWS"},
		{onAWS("userTags: {slipway-domain: other.example.com}"), "is a tag that AWS"},
		{file("platform:\n  aws:\n    region: us-east-1\n    userTags:\n      a: b\n      c: ''"), ":9:7: platform.aws.userTags.c: does not have"},
		{onAWS("userTags: {a!: b}"), "is not a tag's key"},
		{onAWS("userTags: {a: ''}"), "does not have a tag's value"},
		{onAWS("userTags: {" + strings.Join(tags, ", ") + "}"), "userTags: has 26 tags"},
	})
	checkVerdicts(t, options, diag.Warning, []verdict{
		{onAWS("", "networking: {machineNetwork: [cidr: 10.0.0.0/12]}"), "is larger than a VPC can be"},
		{onAWS(awsSubnets, "networking: {machineNetwork: [cidr: 10.0.0.0/12]}"), ""},
		{onAWS("amiID: ami-a, defaultMachinePlatform: {amiID: ami-b}"), "platform.aws.amiID: is ignored"},
		{onAWS("", "capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress, CloudControllerManager, CloudCredential]}"), "will not make its workers"},
	})
}

func TestEachPoolsOwnFaultIsReported(t *testing.T) {
	const settings = "rootVolume: {type: io1}"
	_, findings := Load([]byte(onAWS("", awsMasters(settings), "compute: [platform: {aws: {"+settings+"}}]")), options)
	if len(findings) != 2 {
		t.Errorf("got %v", findings)
	}
}

func TestAWSRefusesWhatOnlyUpstreamDoes(t *testing.T) {
	verdicts := []verdict{
		{onAWS("userProvisionedDNS: Disabled, ipFamily: IPv4"), ""},
		{onAWS("userProvisionedDNS: Enabled"), "userProvisionedDNS: is not supported yet"},
		{onAWS("ipFamily: DualStackIPv4Primary"), "ipFamily: anything but IPv4 is not supported yet"},
		{onAWS("publicIpv4Pool: ipv4pool-ec2-1"), "publicIpv4Pool: is not supported yet"},
		{onAWS("defaultMachinePlatform: {cpuOptions: {confidentialCompute: Disabled}}"), "cpuOptions: is not supported yet"},
		{onAWS("", awsMasters("rootVolume: {throughput: 500}")), "rootVolume.throughput: is not supported yet"},
		{onAWS("", "compute: [platform: {aws: {hostPlacement: {}}}]"), "compute[0].platform.aws.hostPlacement: is not supported yet"},
		{onAWS("", "compute: [name: worker, {name: edge, platform: {aws: {zones: [us-east-1-nyc-1a]}}}]"), "compute[1].name: an edge pool is not supported yet"},
		{onAWS("", awsMasters("zones: [us-east-1-nyc-1a]")), "Wavelength Zone is not supported yet"},
		{onAWS(awsRoles("ClusterNode+ControlPlaneInternalLB+BootstrapNode+IngressControllerLB EdgeNode"), "publish: Internal"), "EdgeNode is not supported yet"},
		{onAWS("", "controlPlane: {diskSetup: []}"), "diskSetup: is not supported yet"},
		{onAWS("", "osImageStream: rhel-10"), " osImageStream: is not supported yet"},
		{onAWS("", "networking: {machineNetwork: [cidr: 10.0.0.0/16, cidr: 'fd00::/64']}"), "machineNetwork[1].cidr: IPv6 on a cloud is not supported yet"},
		{file("platform: {aws: {region: us-iso-east-1}}"), "an isolated region is not supported yet"},
	}
	checkVerdicts(t, options, diag.Error, verdicts)
	checkVerdicts(t, Options{AllowUnknownFields: true}, diag.Error, verdicts)
}

func TestAWSSpellingsMeanTheSame(t *testing.T) {
	embedded := func(text string) string { return string(must(mustLoad(t, text, options).Embedded())) }
	older := file(`platform: {aws: {region: US-EAST-1, amiID: ami-a, subnets: [subnet-a], hostedZone: /hostedzone/Z1, lbType: nlb,
  experimentalPropagateUserTags: true, preserveBootstrapIgnition: true, serviceEndpoints: [{name: EC2, url: ec2.example.com}]}}`)
	newer := onAWS(awsSubnets + `, defaultMachinePlatform: {amiID: ami-a}, hostedZone: Z1, lbType: NLB,
  propagateUserTags: true, bestEffortDeleteIgnition: true, serviceEndpoints: [{name: ec2, url: 'https://ec2.example.com'}]`)
	if diff := cmp.Diff(embedded(newer), embedded(older)); diff != "" {
		t.Errorf("-newer +older:\n%s", diff)
	}
}

func TestAWSPoolsInheritFieldByField(t *testing.T) {
	config := mustLoad(t, onAWS("defaultMachinePlatform: {type: m5.xlarge, iamRole: all, rootVolume: {size: 200, kmsKeyARN: '"+awsKey+"'}}",
		awsMasters("iamProfile: own, zones: [], rootVolume: {size: 300}")), options)
	masters, workers := config.AWSMachines(MasterPool), config.AWSMachines(WorkerPool)
	want := []AWSPool{
		{Type: "m5.xlarge", IAMProfile: "own", RootVolume: AWSVolume{Type: GP3, Size: 300, KMSKeyARN: awsKey}},
		{Type: "m5.xlarge", IAMRole: "all", RootVolume: AWSVolume{Type: GP3, Size: 200, KMSKeyARN: awsKey}},
	}
	if diff := cmp.Diff(want, []AWSPool{masters.AWSPool, workers.AWSPool}); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if own, shared := masters.Field("rootVolume.size"), masters.Field("type"); own != "controlPlane.platform.aws.rootVolume.size" || shared != defaultSettingsPath(PlatformAWS)+".type" {
		t.Errorf("the fields are at %s and %s", own, shared)
	}
}
