package infra

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

const kindSSHRule cloud.Kind = "bootstrap's SSH rule in"

// DestroyBootstrap implements platform.Provisioner.
func (Provisioner) DestroyBootstrap(ctx context.Context, cluster platform.Cluster) error {
	s, err := open(ctx, cluster)
	if err != nil {
		return err
	}
	bucket := s.bootstrapBucket()
	sweep := cloud.Sweep{
		Survey: steady(func(ctx context.Context) ([]cloud.Leftover, error) {
			return surveyAll(ctx, s.sshRules, s.bootstrapMachine, bucket)
		}),
		// Both are found through the instance, and no request should go to one that is shutting down.
		After: map[cloud.Kind][]cloud.Kind{KindInstance: {KindTarget, KindAddress}},
	}
	// What a failure reports as not yet gone is the machine, not the cluster.
	cluster.InfraID = cloud.BootstrapName(cluster.InfraID)
	return errOf(sweep.Run(ctx, platform.Removal{Cluster: cluster}))
}

func (s *site) sshRules(ctx context.Context) (left []cloud.Leftover, _ error) {
	groups, err := owned(ctx, s.owner, s.securityGroups)
	for _, group := range groups {
		if rules := where(rulesOf(group.is.IpPermissions), func(r rule) bool { return r.Description == layout.BootstrapSSH }); len(rules) > 0 {
			left = append(left, leftover(kindSSHRule, group.label(), func(ctx context.Context) error {
				return errOf(s.EC2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &group.id, IpPermissions: mapped(rules, rule.permission)}))
			}))
		}
	}
	return left, err
}

// bootstrapBucket is a surveyor that, where the user allowed it, tries the bucket once and leaves it at a warning.
func (s *site) bootstrapBucket() surveyor {
	tried := false
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		if tried {
			return nil, nil
		}
		left, tags, err := s.bucket(ctx, s.names.Bucket())
		if tags[layout.BestEffortTag] != "true" {
			return left, err
		}
		tried = true
		if err := left[0].Remove(ctx); err != nil {
			slog.Warn(fmt.Sprintf("Cannot delete the bucket %s, which holds the cluster's secrets: %v.", left[0].Name, err))
		}
		return nil, nil
	}
}

func (s *site) bootstrapMachine(ctx context.Context) ([]cloud.Leftover, error) {
	instances, err := ownNamed(ctx, s.owner, s.instances, cloud.BootstrapName(string(s.names)))
	if err != nil {
		return nil, err
	}
	return gather(ctx, instances, func(ctx context.Context, instance item[types.Instance]) ([]cloud.Leftover, error) {
		left, err := surveyAll(ctx, s.addressesOf(instance), s.registrations(instance, s.names.InternalLB()), s.registrations(instance, s.names.ExternalLB()))
		return append(left, s.terminations([]item[types.Instance]{instance})...), err
	})
}

// addressesOf finds the one that openshift-install takes from a pool of the user's.
func (s *site) addressesOf(instance item[types.Instance]) surveyor {
	return func(ctx context.Context) (left []cloud.Leftover, _ error) {
		addresses, err := s.addresses(ctx, filter("instance-id", instance.id))
		for _, address := range addresses {
			if s.owns(address.tags) && aws.ToString(address.is.InstanceId) == instance.id {
				left = append(left, leftover(KindAddress, address.label(), func(ctx context.Context) error { return s.releaseAddress(ctx, address) }))
			}
		}
		return left, err
	}
}

// targetGroupsOf follows a load balancer to its groups, whose names openshift-install makes up.
func (s *site) targetGroupsOf(ctx context.Context, name string) (elbtypes.LoadBalancer, []elbtypes.TargetGroup, error) {
	lb, found, err := s.balancerNamed(ctx, name)
	if !found {
		return lb, nil, err
	}
	groups, err := s.targetGroups(ctx, elb.DescribeTargetGroupsInput{LoadBalancerArn: lb.LoadBalancerArn})
	return lb, groups, unlessGone(err)
}

func (s *site) registrations(instance item[types.Instance], balancer string) surveyor {
	names := []string{instance.id, aws.ToString(instance.is.PrivateIpAddress)}
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		_, groups, err := s.targetGroupsOf(ctx, balancer)
		if err != nil {
			return nil, err
		}
		return gather(ctx, groups, func(ctx context.Context, group elbtypes.TargetGroup) ([]cloud.Leftover, error) {
			targets, err := s.targets(ctx, *group.TargetGroupArn)
			if targets = where(targets, func(target elbtypes.TargetDescription) bool { return slices.Contains(names, *target.Id) }); len(targets) == 0 {
				return nil, err
			}
			return []cloud.Leftover{leftover(KindTarget, instance.name()+" of "+*group.TargetGroupName, func(ctx context.Context) error {
				return errOf(s.ELB.DeregisterTargets(ctx, &elb.DeregisterTargetsInput{TargetGroupArn: group.TargetGroupArn, Targets: targets}))
			})}, nil
		})
	}
}
