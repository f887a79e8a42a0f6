package infra

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
)

// query is filters that must all match.
type query = []types.Filter

func filter(name string, values ...string) query { return query{{Name: &name, Values: values}} }

// item is one of EC2's resources, with what all kinds have in common.
type item[T any] struct {
	id   string
	tags layout.Tags
	// vpc is empty for what is in none.
	vpc string
	is  T
}

func (i item[T]) name() string { return cmp.Or(i.tags[layout.NameTag], i.id) }

// label is for users, and is unique.
func (i item[T]) label() string {
	if i.name() == i.id {
		return i.id
	}
	return i.name() + " (" + i.id + ")"
}

func idOf[T any](i item[T]) string { return i.id }

// lister lists the live resources of one kind that match a query.
type lister[T any] func(context.Context, query) ([]item[T], error)

// any lists those that match any of the queries, each once.
func (list lister[T]) any(ctx context.Context, queries ...query) ([]item[T], error) {
	items, err := gather(ctx, queries, list)
	slices.SortFunc(items, func(a, b item[T]) int { return cmp.Compare(a.id, b.id) })
	return slices.CompactFunc(items, func(a, b item[T]) bool { return a.id == b.id }), err
}

// first returns the match with the lowest ID, so that every run picks the same.
func (list lister[T]) first(ctx context.Context, q query) (first item[T], found bool, err error) {
	items, err := list.any(ctx, q)
	if len(items) == 0 {
		return first, false, err
	}
	return items[0], true, err
}

// only narrows a listing by what EC2 has no filter for.
func only[T any](list lister[T], keep func(T) bool) lister[T] {
	return func(ctx context.Context, q query) ([]item[T], error) {
		all, err := list(ctx, q)
		return where(all, func(one item[T]) bool { return keep(one.is) }), err
	}
}

// itemsOf puts a listing in the common form. What describe gives no ID is left out.
func itemsOf[T any](all []T, describe func(T) (id, vpc *string, tags []types.Tag)) (items []item[T]) {
	for _, one := range all {
		if id, vpc, tags := describe(one); id != nil {
			items = append(items, item[T]{id: *id, vpc: aws.ToString(vpc), tags: tagsOf(tags), is: one})
		}
	}
	return items
}

// unless hides what is dead, which EC2 goes on listing for about an hour.
func unless(dead bool, id *string) *string {
	if dead {
		return nil
	}
	return id
}

func (s *site) vpcs(ctx context.Context, q query) ([]item[types.Vpc], error) {
	all, err := account.All(ctx, s.EC2.DescribeVpcs, ec2.DescribeVpcsInput{Filters: q},
		func(page *ec2.DescribeVpcsOutput) []types.Vpc { return page.Vpcs })
	return itemsOf(all, func(v types.Vpc) (id, vpc *string, tags []types.Tag) { return v.VpcId, v.VpcId, v.Tags }), err
}

func (s *site) subnets(ctx context.Context, q query) ([]item[types.Subnet], error) {
	all, err := account.All(ctx, s.EC2.DescribeSubnets, ec2.DescribeSubnetsInput{Filters: q},
		func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets })
	return itemsOf(all, func(v types.Subnet) (id, vpc *string, tags []types.Tag) { return v.SubnetId, v.VpcId, v.Tags }), err
}

func (s *site) internetGateways(ctx context.Context, q query) ([]item[types.InternetGateway], error) {
	all, err := account.All(ctx, s.EC2.DescribeInternetGateways, ec2.DescribeInternetGatewaysInput{Filters: q},
		func(page *ec2.DescribeInternetGatewaysOutput) []types.InternetGateway { return page.InternetGateways })
	return itemsOf(all, func(v types.InternetGateway) (id, vpc *string, tags []types.Tag) {
		for _, attachment := range v.Attachments {
			vpc = attachment.VpcId
		}
		return v.InternetGatewayId, vpc, v.Tags
	}), err
}

func (s *site) addresses(ctx context.Context, q query) ([]item[types.Address], error) {
	all, err := account.All(ctx, s.EC2.DescribeAddresses, ec2.DescribeAddressesInput{Filters: q},
		func(page *ec2.DescribeAddressesOutput) []types.Address { return page.Addresses })
	return itemsOf(all, func(v types.Address) (id, vpc *string, tags []types.Tag) { return v.AllocationId, nil, v.Tags }), err
}

// natGateways includes those that failed, and those that are being deleted.
func (s *site) natGateways(ctx context.Context, q query) ([]item[types.NatGateway], error) {
	all, err := account.All(ctx, s.EC2.DescribeNatGateways, ec2.DescribeNatGatewaysInput{Filter: q},
		func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways })
	return itemsOf(all, func(v types.NatGateway) (id, vpc *string, tags []types.Tag) {
		return unless(v.State == types.NatGatewayStateDeleted, v.NatGatewayId), v.VpcId, v.Tags
	}), err
}

func (s *site) routeTables(ctx context.Context, q query) ([]item[types.RouteTable], error) {
	all, err := account.All(ctx, s.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: q},
		func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
	return itemsOf(all, func(v types.RouteTable) (id, vpc *string, tags []types.Tag) { return v.RouteTableId, v.VpcId, v.Tags }), err
}

func (s *site) endpoints(ctx context.Context, q query) ([]item[types.VpcEndpoint], error) {
	all, err := account.All(ctx, s.EC2.DescribeVpcEndpoints, ec2.DescribeVpcEndpointsInput{Filters: q},
		func(page *ec2.DescribeVpcEndpointsOutput) []types.VpcEndpoint { return page.VpcEndpoints })
	return itemsOf(all, func(v types.VpcEndpoint) (id, vpc *string, tags []types.Tag) {
		return unless(oneOf(v.State, "deleted"), v.VpcEndpointId), v.VpcId, v.Tags
	}), err
}

func (s *site) securityGroups(ctx context.Context, q query) ([]item[types.SecurityGroup], error) {
	all, err := account.All(ctx, s.EC2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{Filters: q},
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
	return itemsOf(all, func(v types.SecurityGroup) (id, vpc *string, tags []types.Tag) { return v.GroupId, v.VpcId, v.Tags }), err
}

// instances includes those that are shutting down.
func (s *site) instances(ctx context.Context, q query) ([]item[types.Instance], error) {
	all, err := account.All(ctx, s.EC2.DescribeInstances, ec2.DescribeInstancesInput{Filters: q},
		func(page *ec2.DescribeInstancesOutput) (instances []types.Instance) {
			for _, reservation := range page.Reservations {
				instances = append(instances, reservation.Instances...)
			}
			return instances
		})
	return itemsOf(all, func(v types.Instance) (id, vpc *string, tags []types.Tag) {
		return unless(v.State.Name == types.InstanceStateNameTerminated, v.InstanceId), v.VpcId, v.Tags
	}), err
}

// images lists the account's own.
func (s *site) images(ctx context.Context, q query) ([]item[types.Image], error) {
	return s.describeImages(ctx, ec2.DescribeImagesInput{Owners: []string{"self"}, Filters: q})
}

func (s *site) describeImages(ctx context.Context, input ec2.DescribeImagesInput) ([]item[types.Image], error) {
	all, err := account.All(ctx, s.EC2.DescribeImages, input, func(page *ec2.DescribeImagesOutput) []types.Image { return page.Images })
	return itemsOf(all, func(v types.Image) (id, vpc *string, tags []types.Tag) {
		return unless(v.State == types.ImageStateDeregistered, v.ImageId), nil, v.Tags
	}), err
}

// byTags gives the queries that, between them, match all that bears one of the cluster's identifiers.
func (o owner) byTags() []query {
	queries := []query{filter("tag-key", o.names.ClusterTag(), o.names.ClusterAPITag())}
	for _, identifier := range o.identifiers {
		if identifier[o.names.ClusterTag()] == "" && identifier[o.names.ClusterAPITag()] == "" {
			var q query
			for key, value := range identifier {
				q = append(q, filter("tag:"+key, value)...)
			}
			queries = append(queries, q)
		}
	}
	return queries
}

// owned lists the cluster's own resources of one kind.
func owned[T any](ctx context.Context, o owner, list lister[T]) ([]item[T], error) {
	items, err := list.any(ctx, o.byTags()...)
	return where(items, func(i item[T]) bool { return o.owns(i.tags) }), err
}

// ownNamed lists, by ID, those of the cluster's own that have a name.
func ownNamed[T any](ctx context.Context, o owner, list lister[T], name string) ([]item[T], error) {
	items, err := list.any(ctx, filter("tag:"+layout.NameTag, name))
	return where(items, func(i item[T]) bool { return i.name() == name && o.owns(i.tags) }), err
}

// byID finds one resource. Unlike a list of IDs, a filter makes it no error that it is unknown.
func byID[T any](ctx context.Context, list lister[T], field, id string) (item[T], bool, error) {
	return list.first(ctx, filter(field, id))
}
