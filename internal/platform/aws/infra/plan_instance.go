package infra

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// userDataLimit is EC2's, before encoding.
const userDataLimit = 16 << 10

func dying(instance types.Instance) bool {
	return oneOf(instance.State.Name, "shutting-down", "terminated")
}

func (s *site) livingInstances(ctx context.Context, q query) ([]item[types.Instance], error) {
	all, err := s.instances(ctx, q)
	return where(all, func(instance item[types.Instance]) bool { return !dying(instance.is) }), err
}

func (b *builder) addInstance(machine capi.Machine, n *network, f *firewall, image bootImage, needs steps) (instance handle, running *cloud.Step) {
	subnet := n.subnets[machine.Subnet.Key()]
	groups := []handle{f.groups[layout.ControlPlaneGroup], f.groups[layout.NodeGroup], f.groups[layout.LBGroup]}
	var once token
	instance = ensure(b, cloud.Resource[string]{
		Kind: KindInstance, Name: machine.Name, In: stepsOf(n.vpc), After: slices.Concat(needs, stepsOf(groups...), steps{subnet.Step, image.available}),
		Find: named(b, b.livingInstances, machine.Name, func(live item[types.Instance]) error {
			should, _ := b.spec.Network.Subnet(machine.Subnet.Key())
			return cmp.Or(
				agrees("zone", aws.ToString(live.is.Placement.AvailabilityZone), should.AvailabilityZone),
				agrees("subnet", aws.ToString(live.is.SubnetId), cmp.Or(subnet.Value, subnet.Name)),
				agrees("type", string(live.is.InstanceType), machine.InstanceType),
				agrees("image", aws.ToString(live.is.ImageId), cmp.Or(aws.ToString(image.Value.ImageId), image.Name)))
		}),
		Create: func(ctx context.Context) (string, error) {
			input, err := b.launch(ctx, machine, image.Value, subnet.Value, valuesOf(groups...))
			if err != nil {
				return "", err
			}
			input.ClientToken = once.of(machine.Name, subnet.Value)
			made, err := b.EC2.RunInstances(ctx, input)
			if err != nil || dying(made.Instances[0]) {
				return "", once.check(cmp.Or(err, errSpent))
			}
			return *made.Instances[0].InstanceId, nil
		},
	})
	return instance, b.await(instance.Step, func(ctx context.Context) (bool, error) { return b.running(ctx, instance.Value) })
}

// running starts an instance that is stopped.
func (b *builder) running(ctx context.Context, id string) (bool, error) {
	live, err := b.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
	if err != nil || len(live.Reservations) == 0 {
		return false, cmp.Or(err, errAbsent)
	}
	instance := live.Reservations[0].Instances[0]
	switch {
	case dying(instance):
		return false, errors.New(reasonOf(instance.StateReason, "it was terminated") + "; run the command again to make another")
	case instance.State.Name == types.InstanceStateNameStopped:
		return false, errOf(b.EC2.StartInstances(ctx, &ec2.StartInstancesInput{InstanceIds: []string{id}}))
	}
	return instance.State.Name == types.InstanceStateNameRunning, nil
}

func (b *builder) launch(ctx context.Context, machine capi.Machine, image types.Image, subnet string, groups []string) (*ec2.RunInstancesInput, error) {
	userData, err := b.userData(ctx, machine)
	if err != nil {
		return nil, err
	}
	root := machine.RootVolume
	root.DeviceName = aws.ToString(image.RootDeviceName)
	own := b.tags(machine.Name, controlPlaneRole)
	// A machine's tags may replace the cluster's, but not those by which it is found.
	tags := merged(own, machine.AdditionalTags, layout.Tags{layout.NameTag: machine.Name, b.names.ClusterTag(): layout.Owned})
	input := &ec2.RunInstancesInput{
		MinCount: new(int32(1)), MaxCount: new(int32(1)), ImageId: image.ImageId, InstanceType: types.InstanceType(machine.InstanceType),
		UserData: new(base64.StdEncoding.EncodeToString(userData)), KeyName: cloud.Optional(machine.SSHKeyName),
		IamInstanceProfile: &types.IamInstanceProfileSpecification{Name: &machine.IAMInstanceProfile},
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex: new(int32(0)), SubnetId: &subnet, AssociatePublicIpAddress: &machine.PublicIP, DeleteOnTermination: new(true),
			Groups: append(groups, mapped(machine.AdditionalSecurityGroups, func(group capi.ByID) string { return group.ID })...),
		}},
		BlockDeviceMappings: mapped(append([]capi.Volume{root}, machine.NonRootVolumes...), blockDevice),
		MetadataOptions: &types.InstanceMetadataOptionsRequest{
			HttpEndpoint: types.InstanceMetadataEndpointState(machine.MetadataOptions.HTTPEndpoint),
			HttpTokens:   types.HttpTokensState(machine.MetadataOptions.HTTPTokens), HttpPutResponseHopLimit: cloud.Optional(machine.MetadataOptions.HopLimit),
		},
		TagSpecifications: tagged(tags, types.ResourceTypeInstance, types.ResourceTypeVolume, types.ResourceTypeNetworkInterface),
	}
	if machine.Tenancy != "" || machine.PlacementGroupName != "" {
		input.Placement = &types.Placement{Tenancy: types.Tenancy(machine.Tenancy), GroupName: cloud.Optional(machine.PlacementGroupName)}
	}
	return input, nil
}

func blockDevice(volume capi.Volume) types.BlockDeviceMapping {
	return types.BlockDeviceMapping{DeviceName: &volume.DeviceName, Ebs: &types.EbsBlockDevice{
		DeleteOnTermination: new(true), VolumeSize: &volume.Size, VolumeType: types.VolumeType(volume.Type),
		Iops: cloud.Optional(volume.IOPS), Throughput: cloud.Optional(volume.Throughput),
		Encrypted: cloud.Optional(volume.Encrypted || volume.EncryptionKey != ""), KmsKeyId: cloud.Optional(volume.EncryptionKey),
	}}
}

// userData is a master's pointer config, or a stub that leads to the bucket. Its address is signed at the last moment, since it expires.
func (b *builder) userData(ctx context.Context, machine capi.Machine) ([]byte, error) {
	data, fix := b.order.Ignition[installconfig.MasterPool], "move what was added to master.ign into a MachineConfig"
	if machine.Bootstrap {
		address, err := b.ignitionAddress(ctx)
		if err != nil {
			return nil, err
		}
		if data, err = cloud.Stub(address, b.order.Documents); err != nil {
			return nil, err
		}
		fix = "keep additionalTrustBundle to the certificates that the cluster needs"
	}
	if len(data) > userDataLimit {
		return nil, fmt.Errorf("the user data of %s has %d bytes, and EC2 allows %d; %s", machine.Name, len(data), userDataLimit, fix)
	}
	return data, nil
}
