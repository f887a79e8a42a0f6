package infra

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	quotatypes "github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/preflight"
)

// quota is one of the account's limits in the region.
type quota struct {
	subject, service, code string
	measure                func(context.Context) (usage, error)
}

// usage is how much of a quota the whole cluster needs, how much is used, and how much of that by the cluster already.
type usage struct{ needed, used, ours int }

// checkQuotas is given the account's ID, if that is known.
func (b *builder) checkQuotas(ctx context.Context, accountID string) []preflight.Check {
	// EC2 also lists what other accounts share with this one, and that counts against their quotas.
	held := func(owner *string) bool { return owner == nil || accountID == "" || *owner == accountID }
	vpcs := only(b.vpcs, func(vpc types.Vpc) bool { return held(vpc.OwnerId) })
	gateways := only(b.internetGateways, func(gateway types.InternetGateway) bool { return held(gateway.OwnerId) })
	// Nor do addresses count that are from the account's own pools, or managed by a service.
	addresses := only(b.addresses, func(address types.Address) bool {
		return cmp.Or(aws.ToString(address.PublicIpv4Pool), "amazon") == "amazon" && address.ServiceManaged == ""
	})
	quotas := []quota{
		{"vCPUs of standard instances", "ec2", "L-1216C47A", b.measureVCPUs},
		// The router's load balancer gets one more.
		{"security groups", "vpc", "L-E79EC296", counted(b.owner, b.securityGroups, len(layout.Groups())+1)},
	}
	if b.ownNetwork() {
		quotas = append(quotas,
			quota{"VPCs", "vpc", "L-F678F1CE", counted(b.owner, vpcs, 1)},
			quota{"internet gateways", "vpc", "L-A4707A72", counted(b.owner, gateways, 1)},
			quota{"Elastic IP addresses", "ec2", "L-0263D0A3", counted(b.owner, addresses, len(b.natZones()))},
			quota{"NAT gateways in a zone", "vpc", "L-FE5A380F", b.measureNATGateways})
	}
	checks, _ := gather(ctx, quotas, func(ctx context.Context, q quota) ([]preflight.Check, error) {
		return []preflight.Check{b.checkQuota(ctx, q)}, nil
	})
	return checks
}

func (b *builder) checkQuota(ctx context.Context, q quota) preflight.Check {
	var limit int
	var use usage
	err := together(
		func() (err error) {
			limit, err = account.Briefly(ctx, func(ctx context.Context) (int, error) { return b.limit(ctx, q) })
			return err
		},
		func() (err error) { use, err = q.measure(ctx); return err })
	// A type that was edited into the manifests has met no other check.
	if account.Is(err, "InvalidInstanceType") {
		return preflight.Outcome(preflight.Platform, "instance types", "the machines", account.Explain(err))
	}
	if err != nil {
		return softened(preflight.Unchecked, preflight.Outcome(preflight.Quota, q.subject, "the cluster", account.Explain(err)))
	}
	more := max(use.needed-use.ours, 0)
	if more > 0 && use.used+more > limit {
		err = fmt.Errorf("the cluster needs %d more, but %d of %d are in use in %s; free some, or ask AWS to raise the quota %s", more, use.used, limit, b.Region, q.code)
	}
	return preflight.Outcome(preflight.Quota, q.subject, fmt.Sprintf("%d more, with %d of %d in use", more, use.used, limit), err)
}

func (b *builder) limit(ctx context.Context, q quota) (int, error) {
	applied, err := b.Quotas.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.code})
	if err == nil {
		return valueOf(applied.Quota)
	}
	// For some quotas, only the default is published.
	if !account.NotFound(err) {
		return 0, err
	}
	usual, err := b.Quotas.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.code})
	if err != nil {
		return 0, err
	}
	return valueOf(usual.Quota)
}

func valueOf(quota *quotatypes.ServiceQuota) (int, error) {
	if quota == nil || quota.Value == nil {
		return 0, errors.New("AWS gives no value for the quota")
	}
	return int(*quota.Value), nil
}

func (u *usage) add(amount int, ours bool) {
	u.used += amount
	if ours {
		u.ours += amount
	}
}

func counted[T any](o owner, list lister[T], needed int) func(context.Context) (usage, error) {
	return func(ctx context.Context) (usage, error) {
		all, err := list(ctx, nil)
		use := usage{needed: needed}
		for _, one := range all {
			use.add(1, o.owns(one.tags))
		}
		return use, err
	}
}

// measureNATGateways reports on the fullest of the zones that still need one.
func (b *builder) measureNATGateways(ctx context.Context) (fullest usage, _ error) {
	gateways, err := b.unfailedNATGateways(ctx, nil)
	if len(gateways) == 0 {
		return usage{needed: min(len(b.natZones()), 1)}, err
	}
	subnets, err := b.subnets(ctx, filter("availability-zone", b.natZones()...))
	zoneOf := map[string]string{}
	for _, subnet := range subnets {
		zoneOf[subnet.id] = aws.ToString(subnet.is.AvailabilityZone)
	}
	for _, zone := range b.natZones() {
		use := usage{needed: 1}
		for _, nat := range where(gateways, func(nat item[types.NatGateway]) bool { return zoneOf[aws.ToString(nat.is.SubnetId)] == zone }) {
			use.add(1, b.owns(nat.tags) && usableNAT(nat.is))
		}
		if use.ours == 0 && use.used >= fullest.used {
			fullest = use
		}
	}
	return fullest, err
}

// measureVCPUs counts the bootstrap machine, the masters and the workers, which all run at once. Spot instances have a quota of their own.
func (b *builder) measureVCPUs(ctx context.Context) (use usage, _ error) {
	wanted := map[string]int{}
	for _, machine := range b.machines {
		wanted[machine.InstanceType]++
	}
	for _, set := range b.machineSets {
		if !bytes.Contains(set.JSON, []byte(`"spotMarketOptions":{`)) {
			replicas, _ := strconv.Atoi(cmp.Or(set.Text("spec.replicas"), "1")) // The schema has let only a number pass.
			wanted[set.Text(workerSpec+"instanceType")] += replicas
		}
	}
	running, err := b.instances(ctx, filter("instance-state-name", "pending", "running"))
	if err != nil {
		return use, err
	}
	running = where(running, func(instance item[types.Instance]) bool { return instance.is.InstanceLifecycle == "" })
	inUse := mapped(running, func(instance item[types.Instance]) string { return string(instance.is.InstanceType) })
	vCPUs, err := b.standardVCPUs(ctx, slices.AppendSeq(inUse, maps.Keys(wanted)))
	for name, count := range wanted {
		use.needed += count * vCPUs[name]
	}
	for _, instance := range running {
		use.add(vCPUs[string(instance.is.InstanceType)], b.owns(instance.tags))
	}
	return use, err
}

// standardVCPUs gives the size of those types that the standard quota covers: the families A, C, D, H, I, M, R, T and Z.
func (s *site) standardVCPUs(ctx context.Context, names []string) (map[string]int, error) {
	const typesPerCall = 100
	// Others begin with the same letters: dl, hpc, inf, mac and trn.
	standard := regexp.MustCompile(`^([acdhimrtz]|im|is)\d`)
	vCPUs := map[string]int{}
	for some := range slices.Chunk(where(distinct(names), standard.MatchString), typesPerCall) {
		input := ec2.DescribeInstanceTypesInput{InstanceTypes: mapped(some, func(name string) types.InstanceType { return types.InstanceType(name) })}
		infos, err := account.All(ctx, s.EC2.DescribeInstanceTypes, input, func(page *ec2.DescribeInstanceTypesOutput) []types.InstanceTypeInfo { return page.InstanceTypes })
		if err != nil {
			return nil, err
		}
		for _, info := range infos {
			vCPUs[string(info.InstanceType)] = int(aws.ToInt32(info.VCpuInfo.DefaultVCpus))
		}
	}
	return vCPUs, nil
}
