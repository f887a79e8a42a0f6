package infra

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// addBucket returns the step that puts the bootstrap machine's config in it. Until it has its tags, it is known by its name.
func (b *builder) addBucket() *cloud.Step {
	name := b.names.Bucket()
	bucket := setting(b, KindBucket, name, nil, nil,
		func(ctx context.Context) (bool, error) {
			return true, errOf(b.S3.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name}))
		},
		func(ctx context.Context) error {
			input := &s3.CreateBucketInput{Bucket: &name}
			// S3 refuses to be told the region that is its default.
			if b.Region != "us-east-1" {
				input.CreateBucketConfiguration = &types.CreateBucketConfiguration{LocationConstraint: types.BucketLocationConstraint(b.Region)}
			}
			return errOf(b.S3.CreateBucket(ctx, input))
		})
	// S3 refuses a change to a bucket's settings while another is under way.
	return b.addIgnition(bucket, b.addBucketPolicy(bucket, b.addBucketTags(bucket)))
}

// bucketTags returns an error that is NotFound only if the bucket is.
func bucketTags(ctx context.Context, in *account.Account, name string) (layout.Tags, error) {
	live, err := in.S3.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: &name})
	switch {
	case account.Is(err, "NoSuchTagSet"):
		return layout.Tags{}, nil
	case err != nil:
		return nil, err
	}
	return tagsOf(live.TagSet), nil
}

func (b *builder) addBucketTags(bucket *cloud.Step) *cloud.Step {
	tags := b.tags(bucket.Name, commonRole)
	if b.spec.S3Bucket.BestEffortDeleteObjects {
		tags[layout.BestEffortTag] = "true"
	}
	return setting(b, KindBucketTags, bucket.Name, steps{bucket}, nil,
		func(ctx context.Context) (bool, error) {
			live, err := bucketTags(ctx, b.Account, bucket.Name)
			return includes(live, tags), err
		},
		func(ctx context.Context) error {
			return errOf(b.S3.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: &bucket.Name, Tagging: &types.Tagging{TagSet: tagList[types.Tag](tags)}}))
		})
}

func (b *builder) addBucketPolicy(bucket, after *cloud.Step) *cloud.Step {
	onlyTLS := policy(statement{
		Effect: "Deny", Principal: map[string]string{"AWS": "*"}, Action: []string{"s3:*"},
		Resource:  []string{fmt.Sprintf("arn:%s:s3:::%s/*", b.Partition.ID, bucket.Name)},
		Condition: map[string]map[string]string{"Bool": {"aws:SecureTransport": "false"}},
	})
	return setting(b, KindBucketPolicy, bucket.Name, steps{bucket}, steps{after},
		func(ctx context.Context) (bool, error) {
			return true, errOf(b.S3.GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: &bucket.Name}))
		},
		func(ctx context.Context) error {
			return errOf(b.S3.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: &bucket.Name, Policy: onlyTLS}))
		})
}

// addIgnition replaces a config that has changed since. An encrypted object's ETag is no digest, so it is given one.
func (b *builder) addIgnition(bucket, after *cloud.Step) *cloud.Step {
	key, config := b.names.IgnitionObject(), b.order.Ignition[cloud.Bootstrap]
	digest := map[string]string{"sha256": fmt.Sprintf("%x", sha256.Sum256(config))}
	return setting(b, KindObject, key, steps{bucket}, steps{after},
		func(ctx context.Context) (bool, error) {
			live, err := b.S3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &bucket.Name, Key: &key})
			return err == nil && includes(live.Metadata, digest), err
		},
		func(ctx context.Context) error {
			return errOf(b.S3.PutObject(ctx, &s3.PutObjectInput{
				Bucket: &bucket.Name, Key: &key, Body: bytes.NewReader(config), Metadata: digest, ServerSideEncryption: types.ServerSideEncryptionAwsKms,
			}))
		})
}

// ignitionAddress is a secret.
func (b *builder) ignitionAddress(ctx context.Context) (string, error) {
	lifetime, err := time.ParseDuration(b.spec.S3Bucket.PresignedURLDuration)
	if err != nil {
		return "", err
	}
	return b.SignedAddress(ctx, b.names.Bucket(), b.names.IgnitionObject(), lifetime)
}
