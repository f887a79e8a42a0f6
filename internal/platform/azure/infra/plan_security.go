package infra

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// rulesOf gathers a security group's rules from the subnets that name it.
func (b *blueprint) rulesOf(group string) []capi.SecurityRule {
	var rules []capi.SecurityRule
	for _, subnet := range b.Network.Subnets {
		for _, rule := range subnet.SecurityGroup.Rules {
			rule.Action = cmp.Or(rule.Action, "Allow")
			if subnet.SecurityGroup.Name == group && !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	if b.publicSSH() && group == b.Network.Subnet(capi.ControlPlane).SecurityGroup.Name {
		rules = append(rules, capi.SecurityRule{
			Name: b.names.SSHRule, Action: "Allow", Direction: "Inbound", Priority: capi.SSHPriority, Protocol: "Tcp",
			Source: "*", SourcePorts: "*", Destination: "*", DestinationPorts: strconv.Itoa(layout.SSHPort),
		})
	}
	return rules
}

func (b *builder) securityGroup(name string, rules []capi.SecurityRule) *cloud.Step {
	client := account.Client(b.azure, armnetwork.NewSecurityGroupsClient)
	want := &armnetwork.SecurityGroupPropertiesFormat{}
	for _, rule := range rules {
		want.SecurityRules = append(want.SecurityRules, &armnetwork.SecurityRule{Name: &rule.Name, Properties: &armnetwork.SecurityRulePropertiesFormat{
			Description: cloud.Optional(rule.Description), Priority: &rule.Priority,
			Access:              new(armnetwork.SecurityRuleAccess(rule.Action)),
			Direction:           new(armnetwork.SecurityRuleDirection(rule.Direction)),
			Protocol:            new(armnetwork.SecurityRuleProtocol(rule.Protocol)),
			SourceAddressPrefix: &rule.Source, SourcePortRange: &rule.SourcePorts,
			DestinationAddressPrefix: &rule.Destination, DestinationPortRange: &rule.DestinationPorts,
		}})
	}
	return ensure(b, resource[armnetwork.SecurityGroup]{
		kind: kindSecurityGroup, name: name,
		endpoint: topLevel(b.group.Name, name, client.Get, client.BeginCreateOrUpdate),
		want:     armnetwork.SecurityGroup{Location: &b.Location, Tags: b.tags(nil), Properties: want},
		differs: func(have armnetwork.SecurityGroup) string {
			return rulesDiffer(rules, account.Value(have.Properties).SecurityRules)
		},
	}).Step
}

func rulesDiffer(want []capi.SecurityRule, have []*armnetwork.SecurityRule) string {
	for _, rule := range have {
		is := account.Value(rule.Properties)
		if slices.ContainsFunc(want, func(wanted capi.SecurityRule) bool {
			return wanted.Name == account.Value(rule.Name) && (wanted.Action != string(account.Value(is.Access)) ||
				wanted.Source != account.Value(is.SourceAddressPrefix) || wanted.DestinationPorts != account.Value(is.DestinationPortRange))
		}) {
			return fmt.Sprintf("its rule %s lets other traffic through than the %s says", *rule.Name, capi.ClusterKind)
		}
	}
	return ""
}
