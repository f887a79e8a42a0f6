package infra

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/cloud"
)

// rule lets one peer through a security group on one range of ports.
type rule struct {
	capi.Ports
	// peer is an IPv4 range, or a security group's ID.
	peer string
}

// newRule spells the ports as EC2 reports them.
func newRule(ports capi.Ports, peer string) rule {
	ports.Protocol = cmp.Or(map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}[ports.Protocol], ports.Protocol)
	if !oneOf(ports.Protocol, "icmp", "tcp", "udp", "icmpv6") {
		ports.FromPort, ports.ToPort = -1, -1
	}
	return rule{ports, peer}
}

// String leaves out the description, as EC2 does when it compares rules.
func (r rule) String() string {
	return fmt.Sprintf("%s %d-%d from %s", r.Protocol, r.FromPort, r.ToPort, r.peer)
}

func (r rule) toGroup() bool { return strings.HasPrefix(r.peer, "sg-") }

func rulesOf(permissions []types.IpPermission) (rules []rule) {
	for _, p := range permissions {
		add := func(peer, description *string) {
			ports := capi.Ports{Description: aws.ToString(description), Protocol: aws.ToString(p.IpProtocol), FromPort: aws.ToInt32(p.FromPort), ToPort: aws.ToInt32(p.ToPort)}
			rules = append(rules, newRule(ports, aws.ToString(peer)))
		}
		for _, block := range p.IpRanges {
			add(block.CidrIp, block.Description)
		}
		for _, pair := range p.UserIdGroupPairs {
			add(pair.GroupId, pair.Description)
		}
	}
	return rules
}

func (r rule) permission() types.IpPermission {
	p := types.IpPermission{IpProtocol: &r.Protocol, FromPort: &r.FromPort, ToPort: &r.ToPort}
	if r.toGroup() {
		p.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: &r.peer, Description: cloud.Optional(r.Description)}}
	} else {
		p.IpRanges = []types.IpRange{{CidrIp: &r.peer, Description: cloud.Optional(r.Description)}}
	}
	return p
}
