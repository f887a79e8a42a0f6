package infra

import (
	"context"
	"fmt"
	"slices"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

type (
	steps = []*cloud.Step
	// handle is a step that yields a resource's ID.
	handle = *cloud.Made[string]
	// done is the value of a resource that nothing refers to.
	done = struct{}
)

// builder turns a design into a plan.
type builder struct {
	*site
	*design
	order platform.Order
	plan  *cloud.Plan
}

func newBuilder(ctx context.Context, order platform.Order) (*builder, error) {
	d, err := readDesign(order.Cluster)
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, order.Cluster)
	return &builder{site: s, design: d, order: order, plan: &cloud.Plan{}}, err
}

// build adds the parts in an order that lets each name those it needs. They run as soon as those are done.
func (b *builder) build() *cloud.Plan {
	profiles := b.addIdentities()
	ignition := b.addBucket()
	images := b.addImages()
	network := b.addNetwork()
	firewall := b.addSecurityGroups(network)
	internal := b.addLoadBalancer(b.spec.InternalLB, network, firewall)
	records := b.addPrivateDNS(network, firewall, internal)
	targetGroups := internal.targetGroups
	if b.spec.ExternalLB != nil {
		external := b.addLoadBalancer(*b.spec.ExternalLB, network, firewall)
		b.addPublicDNS(external)
		targetGroups = slices.Concat(targetGroups, external.targetGroups)
	}
	for _, machine := range b.machines {
		// A machine that asks for api-int too early is told that there is none, and its resolver remembers that.
		needs := slices.Concat(network.egress[machine.Subnet.Key()], firewall.rules, profiles[machine.IAMInstanceProfile], records)
		if machine.Bootstrap {
			needs = append(needs, ignition)
		}
		instance, running := b.addInstance(machine, network, firewall, images[machine.AMI.ID], needs)
		for _, group := range targetGroups {
			b.addTarget(group, instance, running)
		}
	}
	return b.plan
}

// plainTags are for what Cluster API would not have made.
func (b *builder) plainTags(name string) layout.Tags {
	return merged(b.spec.AdditionalTags, layout.Tags{
		layout.NameTag: name, b.names.ClusterTag(): layout.Owned, cloud.ArchitectureTag: cloud.FormatArchitecture(layout.Architecture()),
	})
}

func (b *builder) tags(name, role string) layout.Tags {
	return merged(b.plainTags(name), layout.Tags{b.names.ClusterAPITag(): layout.Owned, layout.RoleTag: role})
}

// The values of layout.RoleTag, beside a subnet's reach and a security group's role.
const (
	commonRole       = "common"
	apiServerRole    = "apiserver"
	controlPlaneRole = "control-plane"
)

// named finds what an earlier run made under a name, and has fits, if it is not nil, check it.
func named[T any](b *builder, list lister[T], name string, fits func(item[T]) error) func(context.Context) (string, bool, error) {
	return func(ctx context.Context) (string, bool, error) {
		items, err := ownNamed(ctx, b.owner, list, name)
		if len(items) == 0 || err != nil {
			return "", false, err
		}
		if fits != nil {
			err = fits(items[0])
		}
		return items[0].id, true, err
	}
}

// agrees is an error unless a resource that exists is as the documents say.
func agrees(property, is, should string) error {
	if is == should {
		return nil
	}
	return fmt.Errorf("its %s is %s, but the manifests say %s; undo that change, or destroy the cluster and create it again", property, is, should)
}

func stepsOf[T any](all ...*cloud.Made[T]) steps {
	return mapped(all, func(made *cloud.Made[T]) *cloud.Step { return made.Step })
}

func valuesOf[T any](all ...*cloud.Made[T]) []T {
	return mapped(all, func(made *cloud.Made[T]) T { return made.Value })
}
