package infra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// balancer is the steps of a load balancer. The target groups yield their ARNs.
type balancer struct {
	*cloud.Made[types.LoadBalancer]
	targetGroups []handle
}

func (s *site) balancers(ctx context.Context, input elb.DescribeLoadBalancersInput) ([]types.LoadBalancer, error) {
	return account.All(ctx, s.ELB.DescribeLoadBalancers, input, func(page *elb.DescribeLoadBalancersOutput) []types.LoadBalancer { return page.LoadBalancers })
}

func (s *site) targetGroups(ctx context.Context, input elb.DescribeTargetGroupsInput) ([]types.TargetGroup, error) {
	return account.All(ctx, s.ELB.DescribeTargetGroups, input, func(page *elb.DescribeTargetGroupsOutput) []types.TargetGroup { return page.TargetGroups })
}

func (s *site) balancerNamed(ctx context.Context, name string) (types.LoadBalancer, bool, error) {
	live, err := s.balancers(ctx, elb.DescribeLoadBalancersInput{Names: []string{name}})
	if len(live) == 0 {
		return types.LoadBalancer{}, false, unlessGone(err)
	}
	return live[0], true, nil
}

// addLoadBalancer lets nothing wait until it is active, which takes minutes: it has its address and takes listeners at once.
func (b *builder) addLoadBalancer(spec capi.LoadBalancer, n *network, f *firewall) balancer {
	public := spec.Scheme == capi.InternetFacing
	lb := balancer{Made: b.addBalancerItself(spec, n, f.groups[layout.APIServerLBGroup])}
	b.addCrossZone(lb, spec.CrossZone)
	api := capi.Listener{Port: layout.APIPort, HealthCheck: capi.HealthCheck{Protocol: spec.HealthCheckProtocol, Path: "/readyz", Timing: spec.HealthCheck}}
	for _, listener := range append([]capi.Listener{api}, spec.AdditionalListeners...) {
		group := b.addTargetGroup(b.names.TargetGroup(public, listener.Port), listener, n.vpc)
		b.addHairpin(group)
		b.addListener(lb, listener.Port, group)
		lb.targetGroups = append(lb.targetGroups, group)
	}
	b.await(lb.Step, func(ctx context.Context) (bool, error) {
		live, found, err := b.balancerNamed(ctx, spec.Name)
		switch {
		case !found:
			return false, cmp.Or(err, errAbsent)
		case live.State.Code == types.LoadBalancerStateEnumFailed:
			return false, errors.New(cmp.Or(aws.ToString(live.State.Reason), "it failed") + "; delete it, and run the command again")
		}
		return live.State.Code != types.LoadBalancerStateEnumProvisioning, nil
	})
	return lb
}

func (b *builder) addBalancerItself(spec capi.LoadBalancer, n *network, group handle) *cloud.Made[types.LoadBalancer] {
	public := spec.Scheme == capi.InternetFacing
	ids := spec.Subnets
	if len(ids) == 0 {
		ids = slices.Sorted(maps.Values(b.firstSubnets(public)))
	}
	subnets := mapped(ids, func(id string) handle { return n.subnets[id] })
	after := stepsOf(subnets...)
	if public {
		after = append(after, n.connected...)
	}
	return ensure(b, cloud.Resource[types.LoadBalancer]{
		Kind: KindLoadBalancer, Name: spec.Name, In: stepsOf(group), After: after,
		Find: func(ctx context.Context) (types.LoadBalancer, bool, error) {
			live, found, err := b.balancerNamed(ctx, spec.Name)
			if found {
				in := mapped(live.AvailabilityZones, func(zone types.AvailabilityZone) string { return aws.ToString(zone.SubnetId) })
				should := mapped(subnets, func(subnet handle) string { return cmp.Or(subnet.Value, subnet.Name) })
				err = agrees("list of subnets", fmt.Sprint(distinct(in)), fmt.Sprint(distinct(should)))
			}
			return live, found, err
		},
		Create: func(ctx context.Context) (types.LoadBalancer, error) {
			made, err := b.ELB.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
				Name: &spec.Name, Type: types.LoadBalancerTypeEnumNetwork, Scheme: types.LoadBalancerSchemeEnum(spec.Scheme),
				Subnets: valuesOf(subnets...), SecurityGroups: append(valuesOf(group), spec.AdditionalSecurityGroups...),
				Tags: tagList[types.Tag](b.tags(spec.Name, apiServerRole)),
			})
			if err != nil {
				return types.LoadBalancer{}, err
			}
			return made.LoadBalancers[0], nil
		},
	})
}

func (b *builder) addCrossZone(lb balancer, enabled bool) {
	want := layout.Tags{"load_balancing.cross_zone.enabled": strconv.FormatBool(enabled)}
	setting(b, KindBalancerSettings, lb.Name, steps{lb.Step}, nil,
		func(ctx context.Context) (bool, error) {
			live, err := b.ELB.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: lb.Value.LoadBalancerArn})
			return err == nil && includes(tagsOf(live.Attributes), want), err
		},
		func(ctx context.Context) error {
			return errOf(b.ELB.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{
				LoadBalancerArn: lb.Value.LoadBalancerArn, Attributes: tagList[types.LoadBalancerAttribute](want),
			}))
		})
}

func (b *builder) addTargetGroup(name string, listener capi.Listener, vpc handle) handle {
	check := listener.HealthCheck
	input := elb.CreateTargetGroupInput{
		Name: &name, VpcId: &vpc.Value, TargetType: types.TargetTypeEnumInstance, Protocol: types.ProtocolEnumTcp, Port: &listener.Port,
		HealthCheckProtocol: types.ProtocolEnum(cmp.Or(check.Protocol, "TCP")), HealthCheckPort: new(cmp.Or(check.Port, strconv.Itoa(int(listener.Port)))),
		HealthCheckIntervalSeconds: cloud.Optional(check.IntervalSeconds), HealthCheckTimeoutSeconds: cloud.Optional(check.TimeoutSeconds),
		HealthyThresholdCount: cloud.Optional(check.ThresholdCount), UnhealthyThresholdCount: cloud.Optional(check.UnhealthyThresholdCount),
		Tags: tagList[types.Tag](b.tags(name, apiServerRole)),
	}
	if input.HealthCheckProtocol != types.ProtocolEnumTcp {
		input.HealthCheckPath = cloud.Optional(check.Path)
	}
	return ensure(b, cloud.Resource[string]{
		Kind: KindTargetGroup, Name: name, In: stepsOf(vpc),
		Find: func(ctx context.Context) (string, bool, error) {
			live, err := b.targetGroups(ctx, elb.DescribeTargetGroupsInput{Names: []string{name}})
			if len(live) == 0 {
				return "", false, err
			}
			return *live[0].TargetGroupArn, true, agrees("health check's protocol", string(live[0].HealthCheckProtocol), string(input.HealthCheckProtocol))
		},
		Create: func(ctx context.Context) (string, error) {
			made, err := b.ELB.CreateTargetGroup(ctx, &input)
			if err != nil {
				return "", err
			}
			return *made.TargetGroups[0].TargetGroupArn, nil
		},
	})
}

// addHairpin hides clients' addresses, without which a master could not reach itself through the load balancer.
func (b *builder) addHairpin(group handle) {
	want := layout.Tags{"preserve_client_ip.enabled": "false"}
	setting(b, KindTargetSettings, group.Name, stepsOf(group), nil,
		func(ctx context.Context) (bool, error) {
			live, err := b.ELB.DescribeTargetGroupAttributes(ctx, &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: &group.Value})
			return err == nil && includes(tagsOf(live.Attributes), want), err
		},
		func(ctx context.Context) error {
			return errOf(b.ELB.ModifyTargetGroupAttributes(ctx, &elb.ModifyTargetGroupAttributesInput{
				TargetGroupArn: &group.Value, Attributes: tagList[types.TargetGroupAttribute](want),
			}))
		})
}

func (b *builder) addListener(lb balancer, port int32, group handle) {
	name := fmt.Sprintf("%s:%d", lb.Name, port)
	setting(b, KindListener, name, steps{lb.Step, group.Step}, nil,
		func(ctx context.Context) (bool, error) {
			live, err := account.All(ctx, b.ELB.DescribeListeners, elb.DescribeListenersInput{LoadBalancerArn: lb.Value.LoadBalancerArn},
				func(page *elb.DescribeListenersOutput) []types.Listener { return page.Listeners })
			return slices.ContainsFunc(live, func(listener types.Listener) bool { return aws.ToInt32(listener.Port) == port }), err
		},
		func(ctx context.Context) error {
			return errOf(b.ELB.CreateListener(ctx, &elb.CreateListenerInput{
				LoadBalancerArn: lb.Value.LoadBalancerArn, Protocol: types.ProtocolEnumTcp, Port: &port,
				DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: &group.Value}},
				Tags:           tagList[types.Tag](b.tags(name, apiServerRole)),
			}))
		})
}

// targets lists a group's, without those that are on their way out.
func (s *site) targets(ctx context.Context, group string) (targets []types.TargetDescription, _ error) {
	live, err := s.ELB.DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: &group})
	if err != nil {
		return nil, err
	}
	for _, entry := range live.TargetHealthDescriptions {
		if !oneOf(entry.TargetHealth.State, "draining", "unhealthy.draining") && entry.TargetHealth.Reason != types.TargetHealthReasonEnumNotRegistered {
			targets = append(targets, *entry.Target)
		}
	}
	return targets, nil
}

func (b *builder) addTarget(group, instance handle, running *cloud.Step) {
	setting(b, KindTarget, instance.Name+" of "+group.Name, stepsOf(group, instance), steps{running},
		func(ctx context.Context) (bool, error) {
			live, err := b.targets(ctx, group.Value)
			return slices.ContainsFunc(live, func(target types.TargetDescription) bool { return *target.Id == instance.Value }), err
		},
		func(ctx context.Context) error {
			return errOf(b.ELB.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: &group.Value, Targets: []types.TargetDescription{{Id: &instance.Value}}}))
		})
}
