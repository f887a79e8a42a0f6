package infra

import (
	"encoding/json"
	"slices"
	"strings"

	"slipway/internal/installconfig"
)

// statement is one of an IAM policy's.
type statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  []string                     `json:",omitempty"`
	Condition map[string]map[string]string `json:",omitempty"`
}

func policy(only statement) *string {
	text, _ := json.Marshal(struct { // It holds only strings.
		Version   string
		Statement []statement
	}{"2012-10-17", []statement{only}})
	return new(string(text))
}

// actions spells out a service's, which are given as words.
func actions(service, words string) []string {
	return mapped(strings.Fields(words), func(action string) string { return service + ":" + action })
}

// nodeActions lists what a pool's machines may do. The cloud controller acts as the masters.
func nodeActions(pool string) []string {
	if pool == installconfig.WorkerPool {
		return actions("ec2", "DescribeInstances DescribeRegions")
	}
	return slices.Concat(
		actions("ec2", `Describe* CreateTags ModifyInstanceAttribute
			CreateVolume ModifyVolume AttachVolume DetachVolume DeleteVolume
			CreateSecurityGroup AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress DeleteSecurityGroup`),
		actions("elasticloadbalancing", `Describe* AddTags
			CreateLoadBalancer ModifyLoadBalancerAttributes ConfigureHealthCheck DeleteLoadBalancer
			ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets DetachLoadBalancerFromSubnets
			CreateLoadBalancerPolicy SetLoadBalancerPoliciesOfListener SetLoadBalancerPoliciesForBackendServer
			CreateListener ModifyListener DeleteListener CreateLoadBalancerListeners DeleteLoadBalancerListeners
			CreateTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes DeleteTargetGroup
			RegisterTargets DeregisterTargets RegisterInstancesWithLoadBalancer DeregisterInstancesFromLoadBalancer`),
		actions("kms", "DescribeKey"))
}
