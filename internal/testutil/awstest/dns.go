package awstest

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	dnsRoot   = "/2013-04-01"
	zonesPath = dnsRoot + "/hostedzone"
)

func dnsRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"route53:CreateHostedZone":         call.createZone,
		"route53:ListHostedZonesByName":    call.listZonesByName,
		"route53:ChangeResourceRecordSets": call.changeRecords,
		"route53:ListResourceRecordSets":   call.listRecords,
		"route53:GetChange":                func(c call) reply { return c.succeed(c.changeInfo(c.segment(2))) },
		"route53:ListTagsForResources":     call.listZoneTags,
	}[operation]
}

func route53TagAction(r *request) string {
	switch {
	case r.method == http.MethodGet:
		return "ListTagsForResource"
	case r.segment(3) == "":
		return "ListTagsForResources"
	default:
		return "ChangeTagsForResource"
	}
}

func (c call) zones() []*node { return c.fetch(route53, zonesPath).doc.list("HostedZones") }

func zoneID(zone *node) string { return path.Base(zone.get("Id")) }

func (c call) records(zone string) reply { return c.fetch(route53, zonesPath+"/"+zone+"/rrset") }

func (c call) zoneTags(zone string) *node {
	return c.fetch(route53, dnsRoot+"/tags/hostedzone/"+zone).doc
}

// canonical spells a name as Route 53 lists it.
func canonical(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(name, ".")), "*", `\052`) + "."
}

// dnsOrder is what Route 53 sorts by: the labels reversed, with the final dot.
func dnsOrder(name string) string {
	labels := strings.Split(strings.TrimSuffix(canonical(name), "."), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + "."
}

func (c call) createZone() reply {
	doc := parse(c.body)
	name, vpc, reference := canonical(doc.get("Name")), doc.get("VPCId"), route53+doc.get("CallerReference")
	if _, used := c.account.tokens[reference]; used {
		return c.fail(http.StatusConflict, "HostedZoneAlreadyExists", "a zone was already made with this caller reference")
	}
	if vpc != "" {
		if (call{c.account, &request{region: doc.get("VPCRegion")}, c.Behaviour}).lookUp(vpcs, vpc) == nil {
			return c.refuse("InvalidVPCId", "the VPC %s does not exist", vpc)
		}
		if c.fetch(route53, dnsRoot+"/hostedzonesbyvpc?vpcid="+vpc).doc.has("Name", name) {
			return c.refuse("ConflictingDomainExists", "the VPC %s already has a zone for %s", vpc, name)
		}
	}
	// moto needs a comment, and takes a zone with no config for a public one.
	comment := doc.get("Comment")
	doc.drop("HostedZoneConfig")
	doc.kids = append(doc.kids, branch("HostedZoneConfig", leaf("Comment", comment), leaf("PrivateZone", strconv.FormatBool(vpc != ""))))
	c.body = doc.bytes()
	result := c.forward()
	if result.ok() {
		c.account.tokens[reference] = receipt{}
		c.account.made[zoneID(result.doc.find("HostedZone"))] = &resource{name: name, born: time.Now()}
	}
	return result
}

// listZonesByName starts at the name that it is given, and goes on through all later ones.
func (c call) listZonesByName() reply {
	key := func(name, id string) string { return dnsOrder(name) + " " + id }
	zones := c.zones()
	slices.SortFunc(zones, func(a, b *node) int { return cmp.Compare(key(a.get("Name"), zoneID(a)), key(b.get("Name"), zoneID(b))) })
	zones = slices.DeleteFunc(zones, func(zone *node) bool {
		return key(zone.get("Name"), zoneID(zone)) < key(c.params.Get("dnsname"), c.params.Get("hostedzoneid"))
	})
	return c.dnsPage("HostedZones", zones, func(next *node) []*node {
		return []*node{leaf("NextDNSName", next.get("Name")), leaf("NextHostedZoneId", zoneID(next))}
	})
}

func (c call) listRecords() reply {
	result := c.records(c.segment(2))
	if !result.ok() {
		return result
	}
	key := func(name, kind string) string { return dnsOrder(name) + " " + kind }
	keyOf := func(record *node) string { return key(record.get("Name"), record.get("Type")) }
	records := result.doc.list("ResourceRecordSets")
	slices.SortFunc(records, func(a, b *node) int { return cmp.Compare(keyOf(a), keyOf(b)) })
	records = slices.DeleteFunc(records, func(record *node) bool { return keyOf(record) < key(c.params.Get("name"), c.params.Get("type")) })
	return c.dnsPage("ResourceRecordSets", records, func(next *node) []*node {
		return []*node{leaf("NextRecordName", next.get("Name")), leaf("NextRecordType", next.get("Type"))}
	})
}

func (c call) dnsPage(list string, items []*node, pointTo func(next *node) []*node) reply {
	size := c.takePageSize(paging{limit: "maxitems"})
	fields := []*node{branch(list, items[:min(size, len(items))]...), leaf("IsTruncated", strconv.FormatBool(len(items) > size)), leaf("MaxItems", strconv.Itoa(size))}
	if len(items) > size {
		fields = append(fields, pointTo(items[size])...)
	}
	return c.succeed(fields...)
}

// recordValue is all that a deletion must match.
func recordValue(record *node) string {
	values := []string{record.get("TTL"), record.get("HostedZoneId"), record.get("DNSName"), record.get("EvaluateTargetHealth")}
	for _, one := range record.list("ResourceRecords") {
		values = append(values, one.get("Value"))
	}
	return strings.Join(values, " ")
}

func (c call) changeRecords() reply {
	current := c.records(c.segment(2))
	if !current.ok() {
		return current
	}
	doc := parse(c.body)
	records := current.doc.list("ResourceRecordSets")
	for _, change := range doc.list("Changes") {
		record := change.find("ResourceRecordSet")
		name := canonical(record.get("Name"))
		record.find("Name").text = strings.TrimSuffix(name, ".") // moto cannot delete what was made with the dot.
		if alias := record.find("DNSName"); alias != nil {
			alias.text = canonical(alias.text)
		}
		existing := first(records, func(other *node) bool { return other.get("Name") == name && other.get("Type") == record.get("Type") })
		switch action, described := change.get("Action"), fmt.Sprintf("resource record set [name='%s', type='%s']", name, record.get("Type")); {
		case action == "CREATE" && existing != nil:
			return c.refuse("InvalidChangeBatch", "[Tried to create %s but it already exists]", described)
		case action == "DELETE" && existing == nil:
			return c.refuse("InvalidChangeBatch", "[Tried to delete %s but it was not found]", described)
		case action == "DELETE" && recordValue(existing) != recordValue(record):
			return c.refuse("InvalidChangeBatch", "[Tried to delete %s but the values provided do not match the current values]", described)
		case action == "CREATE":
			change.set("Action", "UPSERT") // moto takes a record that was deleted for one that exists.
		}
	}
	c.body = doc.bytes()
	if result := c.forward(); !result.ok() {
		return result
	}
	id := fmt.Sprintf("C%d", len(c.account.made))
	c.account.made[id] = &resource{ready: time.Now().Add(c.Scaled(dnsPropagation))}
	return c.succeed(c.changeInfo(id))
}

func (c call) changeInfo(id string) *node {
	status := "PENDING"
	if c.usable(id) {
		status = "INSYNC"
	}
	return branch("ChangeInfo", leaf("Id", "/change/"+id), leaf("Status", status), leaf("SubmittedAt", time.Now().UTC().Format(time.RFC3339)))
}

func (c call) listZoneTags() reply {
	const most = 10
	if len(parse(c.body).list("ResourceIds")) > most {
		return c.refuse("InvalidInput", "at most %d resources can be listed at once", most)
	}
	return c.forward()
}
