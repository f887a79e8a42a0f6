package awstest

import (
	"regexp"
	"slices"
	"strings"
)

// chance matches the fields whose values AWS picks, or that depend on the order in which things were made.
var chance = regexp.MustCompile(`(?i)time(stamp)?$|date$|^LastModified$|^ETag$|token$|^CallerReference$|^(Role|User|InstanceProfile|AccessKey|Version|request)?Id$|^ResponseMetadata$|` +
	`^(private|public)?ip(Address)?(esSet)?$|(private|public|^)DnsName$|^macAddress$|^availableIpAddressCount$|^ResourceRecordSetCount$|^DelegationSet$|(?-i:^Size$)|^Checksum`)

// Inventory describes all that the account has in its region and in the global services, straight from moto.
func (a *Account) Inventory() (lines []string) {
	a.inspect(func(c call) {
		all := c.everything()
		names := map[string]string{}
		for _, item := range all {
			if k := findKind(func(k *kind) bool { return k.name == item.name }); k != nil {
				names[item.get(k.id)] = tagsOf(item)["Name"]
			}
		}
		for _, item := range all {
			lines = append(lines, flatten(item, func(text string) string { return a.steady(text, func(id string) string { return names[id] }) }))
		}
	})
	slices.Sort(lines)
	return lines
}

// flatten puts an element on one line, with its children sorted.
func flatten(n *node, steady func(string) string) string {
	var fields []string
	for _, kid := range n.kids {
		if field := flatten(kid, steady); field != "" && (kid.name == "DNSName" || kid.name == "Id" && n.name == "Target" || !chance.MatchString(kid.name)) {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	switch {
	case len(fields) > 0:
		return n.name + "{" + strings.Join(fields, " ") + "}"
	case n.text != "":
		return n.name + "=" + steady(n.text)
	default:
		return ""
	}
}

// everything returns an element for each resource, named for its kind.
func (c call) everything() (all []*node) {
	add := func(name string, item *node, details ...*node) {
		all = append(all, branch(name, slices.Concat(item.kids, slices.DeleteFunc(details, func(n *node) bool { return n == nil }))...))
	}
	for _, k := range kinds {
		for _, item := range c.live(k) {
			add(k.name, item, c.details(k, item.get(k.id))...)
		}
	}
	for _, item := range c.classicBalancers() {
		add("classic-loadbalancer", item)
	}
	for _, item := range c.fileSystems() {
		add("file-system", item)
	}
	for _, bucket := range c.fetch(s3, "/").doc.list("Buckets") {
		path := "/" + bucket.get("Name")
		add("bucket", bucket, c.fetch(s3, path+"?tagging").doc.find("TagSet"), leaf("policy", c.fetch(s3, path+"?policy").text()),
			c.fetch(s3, path+"?publicAccessBlock").doc.find("PublicAccessBlockConfiguration"), c.fetch(s3, path+"?list-type=2").doc)
	}
	for _, zone := range c.zones() {
		add("zone", c.fetch(route53, zonesPath+"/"+zoneID(zone)).doc, c.zoneTags(zoneID(zone)).find("Tags"))
		for _, record := range c.records(zoneID(zone)).doc.list("ResourceRecordSets") {
			add("record", record, leaf("zone", zone.get("Name")), zone.find("PrivateZone"))
		}
	}
	return all
}

// text is the body of a success.
func (r reply) text() string {
	if !r.ok() {
		return ""
	}
	return string(r.body)
}

// details reads what a kind's list leaves out.
func (c call) details(k *kind, id string) []*node {
	switch k {
	case vpcs:
		return []*node{c.ask(ec2, "DescribeVpcAttribute", "VpcId", id, "Attribute", "enableDnsHostnames"), c.ask(ec2, "DescribeVpcAttribute", "VpcId", id, "Attribute", "enableDnsSupport")}
	case balancers:
		return append(c.listeners(id), c.balancerTags(id), c.ask(elb, "DescribeLoadBalancerAttributes", "LoadBalancerArn", id))
	case targetGroups:
		return []*node{c.balancerTags(id), c.ask(elb, "DescribeTargetGroupAttributes", "TargetGroupArn", id), c.ask(elb, "DescribeTargetHealth", "TargetGroupArn", id)}
	case profiles:
		return []*node{c.ask(iam, "GetInstanceProfile", "InstanceProfileName", id)}
	case roles:
		details := []*node{c.ask(iam, "ListRoleTags", "RoleName", id)}
		for _, policy := range c.ask(iam, "ListRolePolicies", "RoleName", id).list("PolicyNames") {
			details = append(details, c.ask(iam, "GetRolePolicy", "RoleName", id, "PolicyName", policy.text))
		}
		return details
	default:
		return nil
	}
}
