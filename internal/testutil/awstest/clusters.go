package awstest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"slipway/internal/testutil/cloudtest"
)

// The two tags by which a cluster claims a resource.
func owned(infraID string) tag { return tag{"kubernetes.io/cluster/" + infraID, "owned"} }

func ownedByClusterAPI(infraID string) tag {
	return tag{"sigs.k8s.io/cluster-api-provider-aws/cluster/" + infraID, "owned"}
}

const anyPolicy = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "ec2:DescribeRegions", "Resource": "*"}]}`

// SeedUpstream makes a cluster as openshift-install 4.19 leaves it, and returns its metadata.json.
func (a *Account) SeedUpstream(name, infraID string) []byte {
	const clusterID = "5f0c9a52-6d1e-4b7a-9c3d-2e8f4a6b1c70"
	both, domain := []tag{owned(infraID), ownedByClusterAPI(infraID)}, name+"."+cloudtest.BaseDomain
	network := a.seedNetwork(infraID, both)
	group := a.seedGroups(infraID, network.VPC)
	a.seedProfile(infraID, "master")
	a.seedProfile(infraID, "worker")
	var masters []string
	for i, subnet := range network.Private {
		masters = append(masters, a.create(instances, named(fmt.Sprintf("%s-master-%d", infraID, i), both...), "MinCount", "1", "MaxCount", "1", "ImageId", Image, "InstanceType", "m6i.xlarge",
			"SubnetId", subnet, "SecurityGroupId.1", group["controlplane"], "SecurityGroupId.2", group["node"], "SecurityGroupId.3", group["lb"], "IamInstanceProfile.Name", infraID+"-master-profile"))
	}
	balancer := func(suffix, scheme string, placed []string, ports ...string) *node {
		arn := a.Do(elb, "CreateLoadBalancer", slices.Concat(tagPairs("Tags.member", both), numberedPairs("Subnets.member.%d", placed),
			[]string{"Name", infraID + suffix, "Type", "network", "Scheme", scheme, "SecurityGroups.member.1", group["apiserver-lb"]})...)
		for _, port := range ports {
			targets := a.Do(elb, "CreateTargetGroup", append(tagPairs("Tags.member", both), "Name", "apiserver-target-"+infraID[len(infraID)-5:]+suffix+port, "Protocol", "TCP", "Port", port, "VpcId", network.VPC, "TargetType", "instance")...)
			a.Do(elb, "CreateListener", "LoadBalancerArn", arn, "Protocol", "TCP", "Port", port, "DefaultActions.member.1.Type", "forward", "DefaultActions.member.1.TargetGroupArn", targets)
			a.Do(elb, "RegisterTargets", append(numberedPairs("Targets.member.%d.Id", masters), "TargetGroupArn", targets)...)
		}
		return a.seed(formRequest(elb, a.region, "DescribeLoadBalancers", "LoadBalancerArns.member.1", arn)).doc
	}
	internal, external := balancer("-int", "internal", network.Private, "6443", "22623"), balancer("-ext", "internet-facing", network.Public, "6443")
	zone := a.seedPrivateZone(domain, network.VPC)
	a.seed(restRequest(route53, homeRegion, http.MethodPost, dnsRoot+"/tags/hostedzone/"+zone, branch("ChangeTagsForResourceRequest", tagList("AddTags", named(infraID+"-int", owned(infraID)))).bytes()))
	a.seedAlias(zone, "api."+domain, internal)
	a.seedAlias(zone, "api-int."+domain, internal)
	a.seedAlias(a.zonesWith(cloudtest.BaseDomain, "false")[0], "api."+domain, external)
	return fmt.Appendf(nil, `{"clusterName": %q, "clusterID": %q, "infraID": %q, "featureSet": "", "customFeatureSet": null,
"aws": {"region": %q, "clusterDomain": %q, "identifier": [{%q: "owned"}, {"openshiftClusterID": %[2]q}, {%[7]q: "owned"}]}}`,
		name, clusterID, infraID, a.region, domain, both[0].Key, both[1].Key)
}

func numberedPairs(pattern string, values []string) (pairs []string) {
	for i, value := range values {
		pairs = append(pairs, fmt.Sprintf(pattern, i+1), value)
	}
	return pairs
}

// seedGroups makes security groups that refer to each other, of which only one bears the cluster's own tag.
func (a *Account) seedGroups(infraID, vpc string) map[string]string {
	group := map[string]string{}
	for _, role := range []string{"controlplane", "node", "lb", "apiserver-lb"} {
		tags := named(infraID+"-"+role, ownedByClusterAPI(infraID))
		if role == "lb" {
			tags = append(tags, owned(infraID))
		}
		group[role] = a.create(groups, tags, "VpcId", vpc, "GroupName", infraID+"-"+role, "GroupDescription", role)
	}
	a.admit(group["controlplane"], group["node"])
	a.admit(group["controlplane"], group["apiserver-lb"])
	a.admit(group["node"], group["controlplane"])
	a.admit(group["apiserver-lb"], group["node"])
	return group
}

func (a *Account) admit(group, source string) {
	a.Do(ec2, "AuthorizeSecurityGroupIngress", "GroupId", group, "IpPermissions.1.IpProtocol", "-1", "IpPermissions.1.Groups.1.GroupId", source)
}

func (a *Account) seedProfile(infraID, role string) {
	const trust = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}`
	prefix, tags := infraID+"-"+role, tagPairs("Tags.member", []tag{owned(infraID)})
	a.Do(iam, "CreateRole", append(tags, "RoleName", prefix+"-role", "AssumeRolePolicyDocument", trust)...)
	a.Do(iam, "PutRolePolicy", "RoleName", prefix+"-role", "PolicyName", prefix+"-policy", "PolicyDocument", anyPolicy)
	a.Do(iam, "CreateInstanceProfile", append(tags, "InstanceProfileName", prefix+"-profile")...)
	a.Do(iam, "AddRoleToInstanceProfile", "InstanceProfileName", prefix+"-profile", "RoleName", prefix+"-role")
}

// zonesWith lists the zones, private or not, that have a record of a name.
func (a *Account) zonesWith(name string, private ...string) (ids []string) {
	a.inspect(func(c call) {
		for _, zone := range c.zones() {
			if slices.Contains(private, zone.get("PrivateZone")) && c.records(zoneID(zone)).doc.has("Name", canonical(name)) {
				ids = append(ids, zoneID(zone))
			}
		}
	})
	return ids
}

// SeedOperators adds what a running cluster makes for itself.
func (a *Account) SeedOperators(name, infraID string) {
	var master, external *node
	var lb string
	a.inspect(func(c call) {
		master = with(c.live(instances), "value", infraID+"-master-0")
		external = with(c.live(balancers), "LoadBalancerName", infraID+"-ext")
		lb = with(c.live(groups), "value", infraID+"-lb").get(groups.id)
	})
	tags, subnet := []tag{owned(infraID)}, master.get("subnetId")
	a.create(instances, named(infraID+"-worker-x7k2p", tags...), "MinCount", "1", "MaxCount", "1", "ImageId", Image, "InstanceType", "m6i.xlarge",
		"SubnetId", subnet, "SecurityGroupId.1", lb, "IamInstanceProfile.Name", infraID+"-worker-profile")
	a.create(snapshots, tags, "VolumeId", a.create(volumes, named(infraID+"-dynamic-pvc-1", tags...), "AvailabilityZone", master.get("availabilityZone"), "Size", "1"))
	a.seedRouter(name, infraID, external, lb)
	a.seedRegistry(infraID)
	a.seedFileSystem(infraID, subnet, lb)

	// The cloud credential operator mints a user for each of the others.
	user := a.Do(iam, "CreateUser", append(tagPairs("Tags.member", tags), "UserName", infraID+"-openshift-ingress-b4m8q")...)
	a.Do(iam, "PutUserPolicy", "UserName", user, "PolicyName", user+"-policy", "PolicyDocument", anyPolicy)
	a.Do(iam, "CreateAccessKey", "UserName", user)
}

// seedRouter makes a classic balancer beside the API's, with a group that the nodes admit, and the wildcard records.
func (a *Account) seedRouter(name, infraID string, beside *node, nodes string) {
	tags, balancer := []tag{owned(infraID)}, "a"+strings.ReplaceAll(infraID, "-", "")
	group := a.create(groups, tags, "VpcId", beside.get("VpcId"), "GroupName", "k8s-elb-"+balancer, "GroupDescription", "router")
	a.admit(nodes, group)
	var public []string
	for _, zone := range beside.list("AvailabilityZones") {
		public = append(public, zone.get("SubnetId"))
	}
	a.Do(elb, "CreateLoadBalancer", slices.Concat(tagPairs("Tags.member", tags), numberedPairs("Subnets.member.%d", public), []string{
		"Version", classicVersion, "LoadBalancerName", balancer, "SecurityGroups.member.1", group,
		"Listeners.member.1.Protocol", "TCP", "Listeners.member.1.LoadBalancerPort", "443", "Listeners.member.1.InstancePort", "30443",
	})...)
	made := a.seed(formRequest(elb, a.region, "DescribeLoadBalancers", "Version", classicVersion, "LoadBalancerNames.member.1", balancer)).doc
	domain := name + "." + cloudtest.BaseDomain
	for _, zone := range a.zonesWith("api."+domain, "true", "false") {
		a.seedAlias(zone, "*.apps."+domain, made)
	}
}

// seedRegistry makes a bucket that holds several versions of an object.
func (a *Account) seedRegistry(infraID string) {
	put := func(target string, body []byte) {
		a.seed(restRequest(s3, a.region, http.MethodPut, "/"+infraID+"-image-registry"+target, body))
	}
	config := branch("CreateBucketConfiguration", tagList("Tags", []tag{owned(infraID)}))
	if a.region != homeRegion {
		config.set("LocationConstraint", a.region)
	}
	put("", config.bytes())
	put("?versioning", branch("VersioningConfiguration", leaf("Status", "Enabled")).bytes())
	for _, key := range []string{"/blobs/1", "/blobs/1", "/blobs/2"} {
		put(key, []byte("layer"))
	}
}

func (a *Account) seedFileSystem(infraID, subnet, group string) {
	post := func(collection, format string, args ...any) []byte {
		return a.seed(restRequest(efs, a.region, http.MethodPost, "/2015-02-01/"+collection, fmt.Appendf(nil, format, args...))).body
	}
	var made struct{ FileSystemID string }
	if err := json.Unmarshal(post("file-systems", `{"CreationToken": %q, "Tags": [{"Key": %q, "Value": "owned"}]}`, infraID, owned(infraID).Key), &made); err != nil {
		a.tb.Error(err)
	}
	post("mount-targets", `{"FileSystemId": %q, "SubnetId": %q, "SecurityGroups": [%q]}`, made.FileSystemID, subnet, group)
}
