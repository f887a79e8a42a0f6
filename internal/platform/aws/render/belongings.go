package render

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/account"
)

// publicZone returns the ID of the base domain's.
func (j *judge) publicZone() string {
	var ids []string
	for _, zone := range j.baseZones {
		if !zone.Private {
			ids = append(ids, zone.ID)
		}
	}
	if len(ids) == 0 {
		j.Fail("baseDomain", "has no public hosted zone in this account's Route 53", "create one, name a domain that has one, or set `publish: Internal`")
		return ""
	}
	if slices.Sort(ids); len(ids) > 1 {
		slog.Warn("The base domain has the public zones " + strings.Join(ids, ", ") +
			". The first is used; if another is the delegated one, put its ID in manifests/cluster-dns-02-config.yml.")
	}
	return ids[0]
}

func (j *judge) checkHostedZone(vpc string) {
	const field = "platform.aws.hostedZone"
	id := j.Config.Platform.AWS.HostedZone
	if id == "" {
		return
	}
	if j.hostedZone == nil {
		j.Fail(field, id+" does not exist in this account", "check the ID, or set hostedZoneRole if another account owns it")
		return
	}
	if zone := account.ZoneOf(*j.hostedZone.HostedZone); !strings.HasSuffix("."+j.Config.Domain(), "."+zone.Name) {
		j.Fail(field, id+" is for "+zone.Name+", which does not contain "+j.Config.Domain(), "name a zone for the cluster's domain or one above it")
	}
	if !slices.ContainsFunc(j.hostedZone.VPCs, func(other dnstypes.VPC) bool { return aws.ToString(other.VPCId) == vpc }) {
		j.Fail(field, id+" is not a private zone associated with "+vpc, "associate it, or name another")
	}
}

func securityGroups(config *installconfig.Config) (ids []string) {
	for _, pool := range pools(config) {
		ids = append(ids, pool.AdditionalSecurityGroupIDs...)
	}
	return sorted(ids)
}

func (j *judge) checkSecurityGroups(vpc string) {
	for _, pool := range pools(j.Config) {
		for i, id := range pool.AdditionalSecurityGroupIDs {
			if !slices.ContainsFunc(j.groups, func(group types.SecurityGroup) bool {
				return aws.ToString(group.GroupId) == id && aws.ToString(group.VpcId) == vpc
			}) {
				j.Fail(document.Index(pool.Field("additionalSecurityGroupIDs"), i), id+" is not a security group of "+vpc, "name one of that VPC's")
			}
		}
	}
}

func profiles(config *installconfig.Config) (names []string) {
	for _, pool := range pools(config) {
		if pool.IAMProfile != "" {
			names = append(names, pool.IAMProfile)
		}
	}
	return sorted(names)
}

func (j *judge) checkProfiles() {
	for _, pool := range pools(j.Config) {
		switch roles, exists := j.profileRoles[pool.IAMProfile]; {
		case pool.IAMProfile == "":
		case !exists:
			j.Fail(pool.Field("iamProfile"), pool.IAMProfile+" is not an instance profile of this account", "create it, or name another")
		case roles == 0:
			j.Fail(pool.Field("iamProfile"), pool.IAMProfile+" holds no role", "add one to it")
		}
	}
}
