package awstest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"

	"slipway/internal/testutil/cloudtest"
)

// Network is a VPC with a private and a public subnet in each of a region's zones a, b and c.
type Network struct {
	VPC             string
	Private, Public []string
	// Zone is the ID of a private hosted zone.
	Zone string
}

// seed makes a request that obeys the strict layer's rules but takes no time.
func (a *Account) seed(r *request) reply {
	a.mu.Lock()
	defer a.mu.Unlock()
	answer := call{account: a, request: r}.serve()
	a.must(r, answer)
	return answer
}

// Do makes a call of a service that takes forms, from pairs of name and value,
// and returns the ID of what it made. It does not count among the account's calls.
func (a *Account) Do(service, action string, pairs ...string) string {
	r := formRequest(service, a.region, action, pairs...)
	doc := a.seed(r).doc
	if k := kindMadeBy(r.operation()); k != nil {
		return doc.get(k.id)
	}
	return ""
}

// create makes an EC2 resource with tags.
func (a *Account) create(k *kind, tags []tag, pairs ...string) string {
	if len(tags) > 0 {
		pairs = slices.Concat(pairs, []string{"TagSpecification.1.ResourceType", k.name}, tagPairs("TagSpecification.1.Tag", tags))
	}
	return a.Do(ec2, k.create[len("ec2:"):], pairs...)
}

func tagPairs(prefix string, tags []tag) (pairs []string) {
	for i, tag := range tags {
		pairs = append(pairs, fmt.Sprintf("%s.%d.Key", prefix, i+1), tag.Key, fmt.Sprintf("%s.%d.Value", prefix, i+1), tag.Value)
	}
	return pairs
}

func named(name string, tags ...tag) []tag { return append([]tag{{"Name", name}}, tags...) }

// SeedZone makes a public zone, and returns its ID.
func (a *Account) SeedZone(domain string) string { return a.seedZone(domain) }

func (a *Account) seedZone(domain string, fields ...*node) string {
	body := branch("CreateHostedZoneRequest", append(fields, leaf("Name", domain), leaf("CallerReference", rand.Text()))...)
	return zoneID(a.seed(restRequest(route53, homeRegion, http.MethodPost, zonesPath, body.bytes())).doc.find("HostedZone"))
}

func (a *Account) seedPrivateZone(domain, vpc string) string {
	return a.seedZone(domain, branch("VPC", leaf("VPCRegion", a.region), leaf("VPCId", vpc)))
}

// seedAlias points a name at a load balancer.
func (a *Account) seedAlias(zone, name string, balancer *node) {
	target := branch("AliasTarget", leaf("HostedZoneId", balancer.get("CanonicalHostedZoneId")+balancer.get("CanonicalHostedZoneNameID")), leaf("DNSName", balancer.get("DNSName")), leaf("EvaluateTargetHealth", "false"))
	change := branch("Change", leaf("Action", "CREATE"), branch("ResourceRecordSet", leaf("Name", name), leaf("Type", "A"), target))
	body := branch("ChangeResourceRecordSetsRequest", branch("ChangeBatch", branch("Changes", change)))
	a.seed(restRequest(route53, homeRegion, http.MethodPost, zonesPath+"/"+zone+"/rrset", body.bytes()))
}

// SeedNetwork makes the network that SharedNetwork returns.
func (a *Account) SeedNetwork() { a.SharedNetwork() }

// SharedNetwork returns a network that is no cluster's own, with a private zone for the base domain. The first call makes it.
func (a *Account) SharedNetwork() Network {
	if a.shared == nil {
		network := a.seedNetwork("shared", nil)
		network.Zone = a.seedPrivateZone(cloudtest.BaseDomain, network.VPC)
		a.shared = &network
	}
	return *a.shared
}

func (a *Account) seedNetwork(prefix string, tags []tag) Network {
	n := Network{VPC: a.create(vpcs, named(prefix+"-vpc", tags...), "CidrBlock", "10.0.0.0/16")}
	a.Do(ec2, "ModifyVpcAttribute", "VpcId", n.VPC, "EnableDnsHostnames.Value", "true")
	gateway := a.create(gateways, named(prefix+"-igw", tags...))
	a.Do(ec2, "AttachInternetGateway", "InternetGatewayId", gateway, "VpcId", n.VPC)
	endpoint := []string{"VpcId", n.VPC, "ServiceName", "com.amazonaws." + a.region + ".s3"}
	for i, letter := range []string{"a", "b", "c"} {
		zone := a.region + letter
		subnet := func(role string, block int, via ...string) string {
			id := a.create(subnets, named(prefix+"-subnet-"+role+"-"+zone, tags...), "VpcId", n.VPC, "AvailabilityZone", zone, "CidrBlock", fmt.Sprintf("10.0.%d.0/20", 16*block))
			table := a.create(tables, named(prefix+"-rt-"+role+"-"+zone, tags...), "VpcId", n.VPC)
			a.Do(ec2, "CreateRoute", append(via, "RouteTableId", table, "DestinationCidrBlock", "0.0.0.0/0")...)
			a.Do(ec2, "AssociateRouteTable", "RouteTableId", table, "SubnetId", id)
			endpoint = append(endpoint, fmt.Sprintf("RouteTableId.%d", block+1), table)
			return id
		}
		n.Public = append(n.Public, subnet("public", 2*i, "GatewayId", gateway))
		nat := a.create(nats, named(prefix+"-nat", tags...), "SubnetId", n.Public[i], "AllocationId", a.create(addresses, named(prefix+"-eip-common", tags...)))
		n.Private = append(n.Private, subnet("private", 2*i+1, "NatGatewayId", nat))
	}
	a.create(endpoints, tags, endpoint...)
	return n
}
