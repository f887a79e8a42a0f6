package infra

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	efstypes "github.com/aws/aws-sdk-go-v2/service/efs/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

func (s *survey) storageSurveyors() []surveyor {
	// A private network has no way to EFS unless it uses that, so it is asked only when the search by tag gives cause.
	if len(s.search.owned("elasticfilesystem:")) == 0 {
		return []surveyor{s.buckets}
	}
	return []surveyor{s.buckets, s.seldom("elasticfilesystem:file-system", s.fileSystems), s.seldom("elasticfilesystem:access-point", s.accessPoints)}
}

// buckets does not wait for the search by tag to hear of the registry's, whose name begins with the infra ID.
func (s *survey) buckets(ctx context.Context) ([]cloud.Leftover, error) {
	likely, err := s.bucketNames(ctx, string(s.names)+"-")
	if err != nil {
		return nil, err
	}
	names := slices.Concat([]string{s.names.Bucket()}, likely,
		mapped(where(s.search.owned("s3:"), func(name arn.ARN) bool { return !strings.Contains(name.Resource, "/") }), func(name arn.ARN) string { return name.Resource }))
	return gather(ctx, distinct(names), func(ctx context.Context, name string) ([]cloud.Leftover, error) {
		left, _, err := s.bucket(ctx, name)
		return left, err
	})
}

// bucketNames lists those in the region that begin with a prefix, or none for a user who may not list them.
func (s *site) bucketNames(ctx context.Context, prefix string) ([]string, error) {
	buckets, err := account.All(ctx, s.S3.ListBuckets, s3.ListBucketsInput{Prefix: cloud.Optional(prefix), BucketRegion: &s.Region},
		func(page *s3.ListBucketsOutput) []types.Bucket { return page.Buckets })
	if account.Denied(err) {
		return nil, nil
	}
	return mapped(buckets, func(bucket types.Bucket) string { return *bucket.Name }), err
}

// bucket returns a leftover if the bucket exists and is the cluster's. The bootstrap's is that even before it has tags.
func (s *site) bucket(ctx context.Context, name string) ([]cloud.Leftover, layout.Tags, error) {
	tags, err := bucketTags(ctx, s.Account, name)
	if ours := s.owns(tags) || name == s.names.Bucket() && unclaimed(tags); err != nil || !ours {
		return nil, nil, unlessGone(err)
	}
	return []cloud.Leftover{leftover(KindBucket, name, func(ctx context.Context) error { return s.deleteBucket(ctx, name) })}, tags, nil
}

// deleteBucket takes the first page of versions until there is none. One page is as much as one call deletes.
func (s *site) deleteBucket(ctx context.Context, name string) error {
	for {
		page, err := s.S3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &name})
		if err != nil {
			return err
		}
		objects := slices.Concat(
			mapped(page.Versions, identify),
			mapped(page.DeleteMarkers, func(m types.DeleteMarkerEntry) types.ObjectIdentifier {
				return types.ObjectIdentifier{Key: m.Key, VersionId: m.VersionId}
			}))
		if len(objects) == 0 {
			return errOf(s.S3.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &name}))
		}
		reply, err := s.S3.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &name, Delete: &types.Delete{Objects: objects, Quiet: new(true)}})
		if err != nil {
			return err
		}
		for _, failure := range reply.Errors {
			return account.Refusal(failure.Code, new(fmt.Sprintf("cannot delete %q: %s", aws.ToString(failure.Key), aws.ToString(failure.Message))))
		}
	}
}

// identify names no version in a bucket that keeps none, since that takes a further permission.
func identify(object types.ObjectVersion) types.ObjectIdentifier {
	if aws.ToString(object.VersionId) == "null" && aws.ToBool(object.IsLatest) {
		object.VersionId = nil
	}
	return types.ObjectIdentifier{Key: object.Key, VersionId: object.VersionId}
}

func (s *survey) fileSystems(ctx context.Context) ([]cloud.Leftover, error) {
	all, err := account.All(ctx, s.EFS.DescribeFileSystems, efs.DescribeFileSystemsInput{},
		func(page *efs.DescribeFileSystemsOutput) []efstypes.FileSystemDescription { return page.FileSystems })
	var systems []item[done]
	for _, system := range all {
		if !oneOf(system.LifeCycleState, "deleting", "deleted") {
			systems = append(systems, item[done]{id: *system.FileSystemId, tags: tagsOf(system.Tags)})
		}
	}
	return claimed(s, kindFileSystem, systems, s.deleteFileSystem), err
}

func (s *site) deleteFileSystem(ctx context.Context, system item[done]) error {
	err := cloud.Poll(ctx, func(ctx context.Context) (bool, error) {
		targets, err := account.All(ctx, s.EFS.DescribeMountTargets, efs.DescribeMountTargetsInput{FileSystemId: &system.id},
			func(page *efs.DescribeMountTargetsOutput) []efstypes.MountTargetDescription { return page.MountTargets })
		if err != nil {
			return false, err
		}
		targets = where(targets, func(target efstypes.MountTargetDescription) bool { return !oneOf(target.LifeCycleState, "deleted") })
		return len(targets) == 0, each(targets, func(target efstypes.MountTargetDescription) error {
			if oneOf(target.LifeCycleState, "deleting") {
				return nil
			}
			return errOf(s.EFS.DeleteMountTarget(ctx, &efs.DeleteMountTargetInput{MountTargetId: target.MountTargetId}))
		})
	})
	if err != nil {
		return err
	}
	return errOf(s.EFS.DeleteFileSystem(ctx, &efs.DeleteFileSystemInput{FileSystemId: &system.id}))
}

// accessPoints finds those that the CSI driver made, as a rule in a file system of the user's.
func (s *survey) accessPoints(ctx context.Context) ([]cloud.Leftover, error) {
	all, err := account.All(ctx, s.EFS.DescribeAccessPoints, efs.DescribeAccessPointsInput{},
		func(page *efs.DescribeAccessPointsOutput) []efstypes.AccessPointDescription { return page.AccessPoints })
	points := mapped(all, func(point efstypes.AccessPointDescription) item[done] {
		return item[done]{id: *point.AccessPointId, tags: tagsOf(point.Tags)}
	})
	return claimed(s, kindAccessPoint, points, func(ctx context.Context, point item[done]) error {
		return errOf(s.EFS.DeleteAccessPoint(ctx, &efs.DeleteAccessPointInput{AccessPointId: &point.id}))
	}), err
}
