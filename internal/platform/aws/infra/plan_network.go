package infra

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// network is the steps of the VPC. Its maps are by capi.Subnet.ID.
type network struct {
	vpc     handle
	subnets map[string]handle
	// ranges are the VPC's, once its step is done.
	ranges []string
	// resolving is done when private DNS works in the VPC, and connected when it has its internet gateway.
	resolving, connected steps
	// egress is done when a machine in a subnet can reach all that it needs.
	egress map[string]steps
}

func (b *builder) addNetwork() *network {
	n := &network{subnets: map[string]handle{}, egress: map[string]steps{}}
	if !b.ownNetwork() {
		b.addGivenNetwork(n)
		return n
	}
	n.vpc, n.ranges = b.addVPC(), []string{b.spec.Network.VPC.CIDRBlock}
	n.resolving = steps{b.addHostnames(n.vpc)}
	gateway := b.addInternetGateway()
	n.connected = steps{b.addAttachment(gateway, n.vpc)}
	for _, subnet := range b.spec.Network.Subnets {
		n.subnets[subnet.ID] = b.addSubnet(subnet, n.vpc)
	}
	b.addRouting(n, gateway)
	return n
}

func (b *builder) addGivenNetwork(n *network) {
	id := b.spec.Network.VPC.ID
	n.vpc = given(b, KindVPC, id, func(ctx context.Context) (string, bool, error) {
		vpc, found, err := byID(ctx, b.vpcs, "vpc-id", id)
		for _, block := range vpc.is.CidrBlockAssociationSet {
			if block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
				n.ranges = append(n.ranges, *block.CidrBlock)
			}
		}
		return id, found, err
	})
	for _, subnet := range b.spec.Network.Subnets {
		var tags layout.Tags
		made := given(b, KindSubnet, subnet.ID, func(ctx context.Context) (string, bool, error) {
			live, found, err := byID(ctx, b.subnets, "subnet-id", subnet.ID)
			if tags = live.tags; found {
				err = cmp.Or(agrees("VPC", live.vpc, id), agrees("zone", aws.ToString(live.is.AvailabilityZone), subnet.AvailabilityZone))
			}
			return subnet.ID, found, err
		})
		n.subnets[subnet.ID] = made
		b.addMark(made.Step, func() layout.Tags { return tags }, func(ctx context.Context) error {
			return errOf(b.EC2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{subnet.ID}, Tags: tagList[types.Tag](b.mark())}))
		})
	}
}

// addMark tags a given resource as shared, unless the tags that it was found with say so.
func (b *builder) addMark(resource *cloud.Step, tags func() layout.Tags, mark func(context.Context) error) {
	setting(b, KindMark, string(resource.Kind)+" "+resource.Name, steps{resource}, nil,
		func(context.Context) (bool, error) { return b.shares(tags()), nil }, mark)
}

func (b *builder) addVPC() handle {
	name, block := b.names.VPC(), b.spec.Network.VPC.CIDRBlock
	return ensureOnly(b, unique[types.Vpc]{
		kind: KindVPC, name: name, list: b.vpcs,
		fits: func(vpc item[types.Vpc]) error { return agrees("range", aws.ToString(vpc.is.CidrBlock), block) },
		create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateVpc(ctx, &ec2.CreateVpcInput{
				CidrBlock: &block, TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeVpc),
			}, account.Once)
			if err != nil {
				return "", err
			}
			return *made.Vpc.VpcId, nil
		},
		discard: func(ctx context.Context, id string) error {
			return errOf(b.EC2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &id}))
		},
	})
}

// addHostnames turns on the second of the two settings that a private zone needs. A new VPC has the first, DNS support.
func (b *builder) addHostnames(vpc handle) *cloud.Step {
	return setting(b, KindHostnames, vpc.Name, stepsOf(vpc), nil,
		func(ctx context.Context) (bool, error) {
			live, err := b.EC2.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &vpc.Value, Attribute: types.VpcAttributeNameEnableDnsHostnames})
			return err == nil && aws.ToBool(live.EnableDnsHostnames.Value), err
		},
		func(ctx context.Context) error {
			return errOf(b.EC2.ModifyVpcAttribute(ctx, &ec2.ModifyVpcAttributeInput{VpcId: &vpc.Value, EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}}))
		})
}

func (b *builder) addInternetGateway() handle {
	name := b.names.InternetGateway()
	return ensureOnly(b, unique[types.InternetGateway]{
		kind: KindInternetGateway, name: name, list: b.internetGateways,
		create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{
				TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeInternetGateway),
			}, account.Once)
			if err != nil {
				return "", err
			}
			return *made.InternetGateway.InternetGatewayId, nil
		},
		discard: func(ctx context.Context, id string) error {
			return errOf(b.EC2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: &id}))
		},
	})
}

func (b *builder) addAttachment(gateway, vpc handle) *cloud.Step {
	return setting(b, KindAttachment, gateway.Name, stepsOf(gateway, vpc), nil,
		func(ctx context.Context) (bool, error) {
			live, _, err := byID(ctx, b.internetGateways, "internet-gateway-id", gateway.Value)
			return live.vpc == vpc.Value, err
		},
		func(ctx context.Context) error {
			return errOf(b.EC2.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: &gateway.Value, VpcId: &vpc.Value}))
		})
}

// addSubnet may repeat its call, since a second subnet would overlap the first.
func (b *builder) addSubnet(subnet capi.Subnet, vpc handle) handle {
	tags := b.tags(subnet.ID, layout.Reach(subnet.IsPublic))
	if subnet.IsPublic {
		tags[layout.PublicELBTag] = "1"
	} else {
		tags[layout.InternalELBTag] = "1"
	}
	return ensure(b, cloud.Resource[string]{
		Kind: KindSubnet, Name: subnet.ID, In: stepsOf(vpc),
		Find: named(b, b.subnets, subnet.ID, func(live item[types.Subnet]) error {
			return cmp.Or(agrees("zone", aws.ToString(live.is.AvailabilityZone), subnet.AvailabilityZone), agrees("range", aws.ToString(live.is.CidrBlock), subnet.CIDRBlock))
		}),
		Create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateSubnet(ctx, &ec2.CreateSubnetInput{
				VpcId: &vpc.Value, AvailabilityZone: &subnet.AvailabilityZone, CidrBlock: &subnet.CIDRBlock,
				TagSpecifications: tagged(tags, types.ResourceTypeSubnet),
			})
			if err != nil {
				return "", err
			}
			return *made.Subnet.SubnetId, nil
		},
	})
}
