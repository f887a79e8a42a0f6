package infra

import (
	"flag"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
)

func TestNoClusterClaimsWhatIsAnothers(t *testing.T) {
	must("", flag.Set("rapid.seed", "1"))
	// So few pieces make IDs that begin and end with each other, and with what names add to them.
	id := rapid.StringMatching(`(a|ab)(-(a|int|ext)){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		mine, theirs := id.Draw(t, "mine"), layout.Names(id.Draw(t, "theirs"))
		o := ownerOf(platform.Identity{InfraID: mine}, []layout.Tags{{}, {layout.ClusterIDTag: ""}})
		same := mine == string(theirs)
		for _, tags := range theirs.Identifiers("") {
			if o.owns(merged(tags, layout.Tags{layout.ClusterIDTag: ""})) != same || o.owns(merged(tags, o.mark())) || unclaimed(tags) {
				t.Fatalf("%s is wrong about %v", mine, tags)
			}
		}
		for _, balancer := range []string{theirs.InternalLB(), theirs.ExternalLB()} {
			alias := &types.AliasTarget{DNSName: new("dualstack." + balancer + "-0123456789abcdef.elb.us-east-1.amazonaws.com.")}
			if o.leadsToAPI(record{types.ResourceRecordSet{AliasTarget: alias}}) != same {
				t.Fatalf("%s is wrong about %s", mine, *alias.DNSName)
			}
		}
	})
}
