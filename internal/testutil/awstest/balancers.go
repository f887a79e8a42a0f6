package awstest

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

func balancerRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		elb + ":CreateLoadBalancer": call.createBalancer,
		elb + ":DeleteLoadBalancer": call.deleteBalancer,
		elb + ":CreateTargetGroup":  call.createTargetGroup,
		elb + ":DeleteTargetGroup":  call.deleteTargetGroup,
		elb + ":CreateListener":     call.createListener,
		elb + ":RegisterTargets":    call.registerTargets,
		elb + ":DescribeTags":       call.describeBalancerTags,
	}[operation]
}

// sendToBalancers hides that moto's ARNs call every balancer an application balancer.
func (a *Account) sendToBalancers(r *request) (reply, error) {
	disguised := *r
	disguised.params = url.Values{}
	for name := range r.params {
		disguised.params.Set(name, strings.NewReplacer(":loadbalancer/net/", ":loadbalancer/app/", ":listener/net/", ":listener/app/").Replace(r.params.Get(name)))
	}
	answer, err := a.moto.send(a.id, &disguised)
	answer.body = []byte(strings.NewReplacer(":loadbalancer/app/", ":loadbalancer/net/", ":listener/app/", ":listener/net/").Replace(string(answer.body)))
	return answer, err
}

var balancerName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,30}[a-zA-Z0-9])?$`)

func (c call) classic() bool { return c.params.Get("Version") == classicVersion }

// again answers a repeated creation: with what exists if the settings agree, and else with an error.
func (c call) again(existing *node, list, duplicate string, settings ...string) reply {
	for _, setting := range settings {
		if c.params.Has(setting) && c.params.Get(setting) != existing.get(setting) {
			return c.refuse(duplicate, "one exists already, with another %s", setting)
		}
	}
	return c.succeed(branch(list, existing))
}

func (c call) createBalancer() reply {
	name, placed := c.params.Get("Name")+c.params.Get("LoadBalancerName"), append(c.numbered("Subnets.member.%d"), c.numbered("SubnetMappings.member.%d.SubnetId")...)
	if !balancerName.MatchString(name) || strings.HasPrefix(name, "internal-") {
		return c.refuse("ValidationError", "%s cannot be the name of a load balancer", name)
	}
	if existing := with(c.live(balancers), "LoadBalancerName", name); existing != nil && !c.classic() {
		return c.again(existing, balancers.list, "DuplicateLoadBalancerName", "Scheme", "Type")
	}
	public := c.params.Get("Scheme") != "internal"
	var zones []string
	for _, id := range placed {
		subnet := c.lookUp(subnets, id)
		switch zone := subnet.get("availabilityZone"); {
		case subnet == nil:
			return c.refuse("SubnetNotFound", "the subnet '%s' does not exist", id)
		case public && c.gatewayOf(subnet.get("vpcId")) == nil:
			return c.refuse("InvalidSubnet", "VPC %s has no internet gateway", subnet.get("vpcId"))
		case slices.Contains(zones, zone):
			return c.refuse("InvalidConfigurationRequest", "a load balancer takes one subnet in %s", zone)
		default:
			zones = append(zones, zone)
		}
	}
	result := c.forward()
	if result.ok() {
		c.plugIn(ownerName(result.doc.get(balancers.id)+c.params.Get("LoadBalancerName")), placed, public)
	}
	return result
}

// ownerName is how the description of an interface names its balancer, given the ARN or classic name.
func ownerName(id string) string {
	if _, name, found := strings.Cut(id, ":loadbalancer/"); found {
		return name
	}
	return id
}

// plugIn gives a balancer the interfaces that keep its subnets and security groups in use.
func (c call) plugIn(owner string, placed []string, public bool) {
	for _, subnet := range placed {
		pairs := []string{"SubnetId", subnet, "Description", "ELB " + owner}
		for i, group := range c.numbered("SecurityGroups.member.%d") {
			pairs = append(pairs, fmt.Sprintf("SecurityGroupId.%d", i+1), group)
		}
		c.account.made[c.ask(ec2, "CreateNetworkInterface", pairs...).get(interfaces.id)] = &resource{owner: owner, public: public}
	}
}

func (c call) deleteBalancer() reply {
	c.later(interfaceRelease, func() {
		c.releaseInterfaces(ownerName(c.params.Get("LoadBalancerArn") + c.params.Get("LoadBalancerName")))
	})
	return c.forward()
}

func (c call) createTargetGroup() reply {
	if existing := with(c.live(targetGroups), "TargetGroupName", c.params.Get("Name")); existing != nil {
		return c.again(existing, targetGroups.list, "DuplicateTargetGroupName", "Port", "Protocol", "VpcId", "TargetType")
	}
	return c.forward()
}

func (c call) deleteTargetGroup() reply {
	if c.lookUp(targetGroups, c.params.Get("TargetGroupArn")) == nil {
		return c.succeed()
	}
	return c.forward()
}

func (c call) createListener() reply {
	if arn := c.params.Get("LoadBalancerArn"); c.lookUp(balancers, arn) != nil {
		if existing := with(c.listeners(arn), "Port", c.params.Get("Port")); existing != nil {
			return c.again(existing, "Listeners", "DuplicateListener", "Protocol")
		}
	}
	return c.forward()
}

func (c call) listeners(balancer string) []*node {
	return c.ask(elb, "DescribeListeners", "LoadBalancerArn", balancer).list("Listeners")
}

func (c call) registerTargets() reply {
	group := c.lookUp(targetGroups, c.params.Get("TargetGroupArn"))
	for _, id := range c.numbered("Targets.member.%d.Id") {
		if group.get("TargetType") == "instance" && (instances.stateIn(c.lookUp(instances, id)).text != "running" || !c.usable(id)) {
			return c.refuse("InvalidTarget", "the target %s is not running", id)
		}
	}
	return c.forward()
}

func (c call) describeBalancerTags() reply {
	const most = 20
	if len(c.numbered("ResourceArns.member.%d"))+len(c.numbered("LoadBalancerNames.member.%d")) > most {
		return c.refuse("ValidationError", "at most %d resources can be described at once", most)
	}
	return c.forward()
}
