package infra

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// Machines implements platform.Provisioner.
func (Provisioner) Machines(ctx context.Context, cluster platform.Cluster) ([]platform.Machine, error) {
	s, err := open(ctx, cluster)
	if err != nil {
		return nil, err
	}
	instances, err := owned(ctx, s.owner, s.livingInstances)
	if len(instances) == 0 || err != nil {
		return nil, account.Explain(err)
	}
	subnets, err := s.subnets(ctx, filter("subnet-id", distinct(mapped(instances, func(i item[types.Instance]) string { return aws.ToString(i.is.SubnetId) }))...))
	subnetNames := map[string][]string{}
	for _, subnet := range subnets {
		subnetNames[subnet.id] = slices.Compact([]string{subnet.id, subnet.name()})
	}
	machines := mapped(instances, func(instance item[types.Instance]) platform.Machine {
		return s.machineOf(instance, subnetNames[aws.ToString(instance.is.SubnetId)])
	})
	slices.SortStableFunc(machines, func(a, b platform.Machine) int { return cmp.Compare(a.Name, b.Name) })
	return machines, account.Explain(err)
}

func (o owner) machineOf(instance item[types.Instance], subnet []string) platform.Machine {
	machine := platform.Machine{
		Name: instance.name(), Role: cloud.RoleOf(string(o.names), instance.name()), State: platform.Stopped, ID: instance.id,
		Zone: aws.ToString(instance.is.Placement.AvailabilityZone), Type: string(instance.is.InstanceType), Subnet: subnet,
	}
	if isUp(instance.is) {
		machine.State = platform.Running
	}
	machine.Address, _ = netip.ParseAddr(aws.ToString(instance.is.PrivateIpAddress))
	if public, err := netip.ParseAddr(aws.ToString(instance.is.PublicIpAddress)); err == nil {
		machine.PublicSSH = netip.AddrPortFrom(public, 22)
	}
	return machine
}

func isUp(instance types.Instance) bool { return oneOf(instance.State.Name, "pending", "running") }

// Console implements platform.Consoles.
func (Provisioner) Console(ctx context.Context, cluster platform.Cluster, machine platform.Machine) ([]byte, error) {
	s, err := open(ctx, cluster)
	if err != nil {
		return nil, err
	}
	reply, err := s.EC2.GetConsoleOutput(ctx, &ec2.GetConsoleOutputInput{InstanceId: &machine.ID, Latest: new(true)})
	// Types without the Nitro hypervisor have only what was posted at the last start.
	if account.Is(err, "UnsupportedOperation") {
		reply, err = s.EC2.GetConsoleOutput(ctx, &ec2.GetConsoleOutputInput{InstanceId: &machine.ID})
	}
	if err != nil {
		return nil, account.Explain(err)
	}
	return base64.StdEncoding.DecodeString(aws.ToString(reply.Output))
}
