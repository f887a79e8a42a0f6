package awstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// taggingRule answers for the Resource Groups Tagging API, of which moto's version misses many kinds.
func taggingRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"tag:GetResources":   call.getResources,
		"tag:UntagResources": call.untagResources,
	}[operation]
}

type tag struct{ Key, Value string }

type tagged struct {
	ResourceARN string
	Tags        []tag
}

type tagFilter struct {
	Key    string
	Values []string
}

func (f tagFilter) misses(tags map[string]string) bool {
	value, present := tags[f.Key]
	return !present || len(f.Values) > 0 && !slices.Contains(f.Values, value)
}

func (c call) getResources() reply {
	var asked struct {
		TagFilters          []tagFilter
		ResourceTypeFilters []string
		PaginationToken     string
	}
	if err := c.decode(&asked); err != nil {
		return c.refuse("InvalidParameterException", "%v", err)
	}
	found, all := []tagged{}, c.taggable()
	for _, arn := range slices.Sorted(maps.Keys(all)) {
		tags := all[arn]
		if len(tags) == 0 || c.fresh(arn, c.Lag) || c.fresh(path.Base(arn), c.Lag) || !ofType(arn, asked.ResourceTypeFilters) ||
			slices.ContainsFunc(asked.TagFilters, func(f tagFilter) bool { return f.misses(tags) }) {
			continue
		}
		one := tagged{ResourceARN: arn}
		for key, value := range tags {
			one.Tags = append(one.Tags, tag{key, value})
		}
		found = append(found, one)
	}
	page, next := pageOf(found, asked.PaginationToken, c.takePageSize(paging{}))
	return c.document(http.StatusOK, struct {
		ResourceTagMappingList []tagged
		PaginationToken        string
	}{page, next})
}

// ofType reports whether an ARN is of any of the types, such as "s3" or "ec2:subnet". No types admit all.
func ofType(arn string, types []string) bool {
	parts := strings.SplitN(arn, ":", 6)
	service := parts[2]
	resourceType, _, _ := strings.Cut(parts[5], "/")
	if service == s3 {
		resourceType = "bucket"
	}
	return len(types) == 0 || slices.Contains(types, service) || slices.Contains(types, service+":"+resourceType)
}

// taggable gives the tags of all that the API finds in the region, by ARN. As on AWS, that includes instances
// and NAT gateways that were lately deleted, zones in the home region only, and no roles or users.
func (c call) taggable() map[string]map[string]string {
	all := map[string]map[string]string{}
	arn := func(service, resource string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, c.region, c.account.id, resource)
	}
	for _, k := range ec2Kinds {
		for _, item := range c.listed(k) {
			all[arn(ec2, k.name+"/"+item.get(k.id))] = tagsOf(item)
		}
	}
	for _, k := range []*kind{balancers, targetGroups} {
		for _, item := range c.listed(k) {
			all[item.get(k.id)] = tagsOf(c.balancerTags(item.get(k.id)))
		}
	}
	for _, item := range c.classicBalancers() {
		all[arn(elb, "loadbalancer/"+item.get("LoadBalancerName"))] = tagsOf(item)
	}
	for _, system := range c.fileSystems() {
		all[arn(efs, "file-system/"+system.get("FileSystemId"))] = tagsOf(system)
	}
	for _, point := range c.accessPoints() {
		all[arn(efs, "access-point/"+point.AccessPointID)] = tagsOf(branch("AccessPoint", tagList("Tags", point.Tags)))
	}
	for _, bucket := range c.fetch(s3, "/").doc.list("Buckets") {
		if name := bucket.get("Name"); c.bucketRegion(name) == c.region {
			all["arn:aws:s3:::"+name] = tagsOf(c.fetch(s3, "/"+name+"?tagging").doc)
		}
	}
	for _, zone := range c.zones() {
		if c.region == homeRegion {
			all["arn:aws:route53:::hostedzone/"+zoneID(zone)] = tagsOf(c.zoneTags(zoneID(zone)))
		}
	}
	return all
}

func (c call) balancerTags(arn string) *node {
	return c.ask(elb, "DescribeTags", "ResourceArns.member.1", arn)
}

// classicBalancers come with their tags.
func (c call) classicBalancers() []*node {
	all := c.ask(elb, "DescribeLoadBalancers", "Version", classicVersion).list("LoadBalancerDescriptions")
	for _, item := range all {
		item.kids = append(item.kids, c.ask(elb, "DescribeTags", "Version", classicVersion, "LoadBalancerNames.member.1", item.get("LoadBalancerName")))
	}
	return all
}

type accessPoint struct {
	AccessPointID string
	Tags          []tag
}

func (c call) accessPoints() []accessPoint {
	var listed struct{ AccessPoints []accessPoint }
	if err := json.Unmarshal(c.fetch(efs, "/2015-02-01/access-points").body, &listed); err != nil {
		c.account.tb.Errorf("moto's list of access points: %v", err)
	}
	return listed.AccessPoints
}

// fileSystems puts EFS's JSON in the form that the other services use.
func (c call) fileSystems() (all []*node) {
	var listed struct {
		FileSystems []struct {
			FileSystemID string
			Tags         []tag
		}
	}
	if err := json.Unmarshal(c.fetch(efs, "/2015-02-01/file-systems").body, &listed); err != nil {
		c.account.tb.Errorf("moto's list of file systems: %v", err)
	}
	for _, system := range listed.FileSystems {
		all = append(all, branch("FileSystem", leaf("FileSystemId", system.FileSystemID), tagList("Tags", system.Tags)))
	}
	return all
}

func tagList(name string, tags []tag) *node {
	list := branch(name)
	for _, tag := range tags {
		list.kids = append(list.kids, branch("Tag", leaf("Key", tag.Key), leaf("Value", tag.Value)))
	}
	return list
}

// untagResources knows the two services in which a cluster marks what it shares.
func (c call) untagResources() reply {
	var asked struct{ ResourceARNList, TagKeys []string }
	if err := c.decode(&asked); err != nil {
		return c.refuse("InvalidParameterException", "%v", err)
	}
	for _, arn := range asked.ResourceARNList {
		for _, key := range asked.TagKeys {
			if !ofType(arn, []string{route53}) {
				c.ask(ec2, "DeleteTags", "ResourceId.1", path.Base(arn), "Tag.1.Key", key)
				continue
			}
			r := restRequest(route53, c.region, http.MethodPost, dnsRoot+"/tags/hostedzone/"+path.Base(arn), branch("ChangeTagsForResourceRequest", branch("RemoveTagKeys", leaf("Key", key))).bytes())
			c.account.must(r, c.account.send(r))
		}
	}
	return c.document(http.StatusOK, struct{}{})
}
