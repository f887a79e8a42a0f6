package infra

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// firewall is the steps of the security groups.
type firewall struct {
	groups map[layout.Group]handle
	rules  steps
}

func (b *builder) addSecurityGroups(n *network) *firewall {
	f := &firewall{groups: map[layout.Group]handle{}}
	for _, group := range layout.Groups() {
		f.groups[group] = b.addSecurityGroup(group, n.vpc)
	}
	for _, group := range layout.Groups() {
		f.rules = append(f.rules, b.addRules(group, f, n))
	}
	return f
}

// addSecurityGroup may repeat its call, since a name is unique within a VPC.
func (b *builder) addSecurityGroup(group layout.Group, vpc handle) handle {
	name := b.names.SecurityGroup(group)
	tags := b.tags(name, string(group))
	tags[layout.DomainTag] = b.domain
	if b.zoneRole != "" {
		tags[layout.ZoneRoleTag] = b.zoneRole
	}
	// The cloud controller gives up on an instance that has two groups with this tag.
	if group != layout.LBGroup {
		delete(tags, b.names.ClusterTag())
	}
	return ensure(b, cloud.Resource[string]{
		Kind: KindSecurityGroup, Name: name, After: stepsOf(vpc),
		Find: named(b, b.securityGroups, name, func(live item[types.SecurityGroup]) error {
			return agrees("VPC", live.vpc, cmp.Or(vpc.Value, "a new one"))
		}),
		Create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
				VpcId: &vpc.Value, GroupName: &name, Description: new(fmt.Sprintf("The group %s of the cluster %s", group, b.names)),
				TagSpecifications: tagged(tags, types.ResourceTypeSecurityGroup),
			})
			if err != nil {
				return "", err
			}
			return *made.GroupId, nil
		},
	})
}

// ingress lists what may enter a group: what every cluster needs, and what the documents add.
func (d *design) ingress(group layout.Group, vpcRanges []string) []capi.IngressRule {
	tcp := func(description string, from, to int32, ranges []string, groups ...layout.Group) capi.IngressRule {
		return capi.IngressRule{Ports: capi.Ports{Description: description, Protocol: "tcp", FromPort: from, ToPort: to}, CIDRBlocks: ranges, SourceGroups: groups}
	}
	network := d.spec.Network
	nodes := []layout.Group{layout.ControlPlaneGroup, layout.NodeGroup}
	amongNodes := mapped(network.CNI.Rules, func(ports capi.Ports) capi.IngressRule { return capi.IngressRule{Ports: ports, SourceGroups: nodes} })
	api := tcp("Kubernetes API", layout.APIPort, layout.APIPort, vpcRanges)
	switch group {
	case layout.ControlPlaneGroup:
		return slices.Concat(network.ControlPlaneRules, amongNodes, []capi.IngressRule{
			tcp(api.Description, layout.APIPort, layout.APIPort, nil, append(nodes, layout.APIServerLBGroup)...),
			tcp("etcd", 2379, 2380, nil, layout.ControlPlaneGroup),
		})
	case layout.NodeGroup:
		return slices.Concat(network.NodeRules, amongNodes, []capi.IngressRule{
			tcp("Kubelet", 10250, 10250, nil, nodes...),
			tcp("Node ports", 30000, 32767, network.NodePortSources),
		})
	case layout.LBGroup:
		return []capi.IngressRule{api, tcp("Machine config server", layout.ConfigServerPort, layout.ConfigServerPort, vpcRanges)}
	default:
		rules := append([]capi.IngressRule{api}, d.spec.InternalLB.IngressRules...)
		if d.spec.ExternalLB != nil {
			rules = append(rules, d.spec.ExternalLB.IngressRules...)
		}
		return rules
	}
}

// flatten gives a rule for each source, by its String. Of two that are alike, the first gives the description.
func (f *firewall) flatten(ingress []capi.IngressRule) map[string]rule {
	rules := map[string]rule{}
	for _, entry := range slices.Backward(ingress) {
		groups := mapped(entry.SourceGroups, func(group layout.Group) string { return f.groups[group].Value })
		for _, peer := range slices.Concat(entry.CIDRBlocks, entry.SourceGroupIDs, groups) {
			rule := newRule(entry.Ports, peer)
			rules[rule.String()] = rule
		}
	}
	return rules
}

// addRules adds those that a group lacks, in one call. Others' rules stay: the cloud controller adds its own.
func (b *builder) addRules(role layout.Group, f *firewall, n *network) *cloud.Step {
	group := f.groups[role]
	var live []rule
	lacking := func() []rule {
		wanted := f.flatten(b.ingress(role, n.ranges))
		for _, rule := range live {
			delete(wanted, rule.String())
		}
		return mapped(slices.Sorted(maps.Keys(wanted)), func(key string) rule { return wanted[key] })
	}
	peers := mapped(layout.Groups(), func(peer layout.Group) handle { return f.groups[peer] })
	return setting(b, KindRules, group.Name, stepsOf(group), stepsOf(peers...),
		func(ctx context.Context) (bool, error) {
			found, _, err := byID(ctx, b.securityGroups, "group-id", group.Value)
			live = rulesOf(found.is.IpPermissions)
			return len(lacking()) == 0, cmp.Or(err, outdated(live, f.flatten(b.ingress(role, n.ranges))))
		},
		func(ctx context.Context) error {
			return errOf(b.EC2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: &group.Value, IpPermissions: mapped(lacking(), rule.permission)}))
		})
}

// outdated finds a rule that was made before the documents narrowed it, and so would leave open what they close.
func outdated(live []rule, wanted map[string]rule) error {
	descriptions := mapped(slices.Collect(maps.Values(wanted)), func(r rule) string { return r.Description })
	for _, rule := range live {
		if _, stays := wanted[rule.String()]; !stays && rule.Description != "" && slices.Contains(descriptions, rule.Description) {
			return fmt.Errorf("%q lets in %s, which the manifests do not; revoke that rule, or undo the change", rule.Description, rule)
		}
	}
	return nil
}
