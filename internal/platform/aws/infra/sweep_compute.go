package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

func (s *survey) computeSurveyors() []surveyor {
	return []surveyor{
		func(context.Context) ([]cloud.Leftover, error) {
			return slices.Concat(s.terminations(s.machines), claimed(s, KindImage, s.ownImages, s.deregister)), nil
		},
		s.allVolumes,
		s.seldom("ec2:snapshot", s.allSnapshots),
		s.seldom("ec2:placement-group", sweepOf(s, kindPlacementGroup, s.placementGroups, func(ctx context.Context, group item[types.PlacementGroup]) error {
			return errOf(s.EC2.DeletePlacementGroup(ctx, &ec2.DeletePlacementGroupInput{GroupName: group.is.GroupName}))
		})),
	}
}

// terminations ends the instances together, however many there are: those still running would replace the others.
func (s *site) terminations(instances []item[types.Instance]) []cloud.Leftover {
	var once sync.Once
	var outcomes map[string]error
	return mapped(instances, func(instance item[types.Instance]) cloud.Leftover {
		return leftover(KindInstance, instance.label(), func(ctx context.Context) error {
			once.Do(func() { outcomes = s.terminate(ctx, mapped(instances, idOf)) })
			return outcomes[instance.id]
		})
	})
}

// terminate makes a call for each, since one that is protected would fail a call for all, but asks after them all at once.
func (s *site) terminate(ctx context.Context, ids []string) map[string]error {
	refusals, _ := gather(ctx, ids, func(ctx context.Context, id string) ([]error, error) {
		return []error{errOf(s.EC2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}}))}, nil
	})
	outcomes := map[string]error{}
	for i, id := range ids {
		outcomes[id] = refusals[i]
	}
	ending := where(ids, func(id string) bool { return outcomes[id] == nil })
	err := untilGone(ctx, s.instances, "instance-id", ending...)
	for _, id := range ending {
		outcomes[id] = err
	}
	return outcomes
}

// expendable leaves out the data that has the cluster's tags only because a backup, or a restore from one, copied them.
func expendable[T any](s *survey, kind cloud.Kind, items []item[T]) []item[T] {
	return where(items, func(one item[T]) bool {
		switch others := where(clustersIn(one.tags, layout.Owned), func(id string) bool { return id != string(s.names) }); {
		case one.tags["aws:backup:source-resource"] != "" || one.tags["aws:dlm:lifecycle-policy-id"] != "":
			s.Warn("Keeping the %s %s, which is a backup that AWS manages.", kind, one.label())
		case len(others) > 0:
			s.Warn("Keeping the %s %s, which is also tagged as owned by %s.", kind, one.label(), strings.Join(others, " and "))
		default:
			return true
		}
		return false
	})
}

func (s *survey) allVolumes(ctx context.Context) ([]cloud.Leftover, error) {
	volumes, err := owned(ctx, s.owner, s.volumes)
	return claimed(s, kindVolume, expendable(s, kindVolume, volumes), func(ctx context.Context, volume item[types.Volume]) error {
		return errOf(s.EC2.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &volume.id}))
	}), err
}

// volumes leaves out those that go with an instance.
func (s *site) volumes(ctx context.Context, q query) ([]item[types.Volume], error) {
	all, err := account.All(ctx, s.EC2.DescribeVolumes, ec2.DescribeVolumesInput{Filters: q},
		func(page *ec2.DescribeVolumesOutput) []types.Volume { return page.Volumes })
	return itemsOf(all, func(v types.Volume) (id, vpc *string, tags []types.Tag) {
		bound := slices.ContainsFunc(v.Attachments, func(a types.VolumeAttachment) bool { return aws.ToBool(a.DeleteOnTermination) })
		return unless(bound || oneOf(v.State, "deleting", "deleted"), v.VolumeId), nil, v.Tags
	}), err
}

func (s *site) placementGroups(ctx context.Context, q query) ([]item[types.PlacementGroup], error) {
	all, err := account.All(ctx, s.EC2.DescribePlacementGroups, ec2.DescribePlacementGroupsInput{Filters: q},
		func(page *ec2.DescribePlacementGroupsOutput) []types.PlacementGroup { return page.PlacementGroups })
	return itemsOf(all, func(v types.PlacementGroup) (id, vpc *string, tags []types.Tag) {
		return unless(oneOf(v.State, "deleting", "deleted"), v.GroupId), nil, v.Tags
	}), err
}

// findImages also goes by the copy's name, since openshift-install tags it only once it is made.
func (s *site) findImages(ctx context.Context) ([]item[types.Image], error) {
	images, err := lister[types.Image](s.images).any(ctx, append(s.byTags(), filter("name", s.names.Image()))...)
	for _, image := range images {
		if aws.ToString(image.is.Name) == s.names.Image() && unclaimed(image.tags) {
			image.tags[s.names.ClusterTag()] = layout.Owned
		}
	}
	return where(images, func(image item[types.Image]) bool { return s.owns(image.tags) }), err
}

func snapshotsOf(image item[types.Image]) (ids []string) {
	for _, device := range image.is.BlockDeviceMappings {
		if device.Ebs != nil && device.Ebs.SnapshotId != nil {
			ids = append(ids, *device.Ebs.SnapshotId)
		}
	}
	return ids
}

func (s *site) snapshots(ctx context.Context, q query) ([]item[types.Snapshot], error) {
	all, err := account.All(ctx, s.EC2.DescribeSnapshots, ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: q},
		func(page *ec2.DescribeSnapshotsOutput) []types.Snapshot { return page.Snapshots })
	return itemsOf(all, func(v types.Snapshot) (id, vpc *string, tags []types.Tag) { return v.SnapshotId, nil, v.Tags }), err
}

// untaggedSnapshots lists those that only an image shows to be the cluster's.
func (s *site) untaggedSnapshots(ctx context.Context, image item[types.Image]) ([]item[types.Snapshot], error) {
	ids := snapshotsOf(image)
	if len(ids) == 0 {
		return nil, nil
	}
	snapshots, err := s.snapshots(ctx, filter("snapshot-id", ids...))
	return where(snapshots, func(snapshot item[types.Snapshot]) bool {
		return slices.Contains(ids, snapshot.id) && unclaimed(snapshot.tags)
	}), err
}

// adopt tags a resource as the cluster's before the only link to it is cut, so that a later run still finds it.
func (s *site) adopt(ctx context.Context, id string) error {
	return errOf(s.EC2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{id}, Tags: tagList[types.Tag](layout.Tags{s.names.ClusterTag(): layout.Owned})}))
}

func (s *site) deregister(ctx context.Context, image item[types.Image]) error {
	snapshots, err := s.untaggedSnapshots(ctx, image)
	if err := cmp.Or(err, each(mapped(snapshots, idOf), func(id string) error { return s.adopt(ctx, id) })); err != nil {
		return err
	}
	if _, err = s.EC2.DeregisterImage(ctx, &ec2.DeregisterImageInput{ImageId: &image.id}); account.Is(err, "InvalidAMIID.Unavailable") {
		return nil
	}
	return err
}

func (s *survey) allSnapshots(ctx context.Context) ([]cloud.Leftover, error) {
	tagged, err := owned(ctx, s.owner, s.snapshots)
	if err != nil {
		return nil, err
	}
	untagged, err := gather(ctx, s.ownImages, s.untaggedSnapshots)
	return mapped(slices.Concat(expendable(s, kindSnapshot, tagged), untagged), func(snapshot item[types.Snapshot]) cloud.Leftover {
		return leftover(kindSnapshot, snapshot.label(), func(ctx context.Context) error {
			return errOf(s.EC2.DeleteSnapshot(ctx, &ec2.DeleteSnapshotInput{SnapshotId: &snapshot.id}))
		})
	}), err
}
