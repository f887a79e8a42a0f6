package infra

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// tagSearch is what AWS's index of tags says. That lags both ways, so it only ever suggests where to look.
type tagSearch struct{ own, shared []arn.ARN }

func (o owner) searchTags(ctx context.Context, in *account.Account, resourceTypes ...string) (search tagSearch, _ error) {
	found, err := gather(ctx, o.identifiers, func(ctx context.Context, identifier layout.Tags) ([]types.ResourceTagMapping, error) {
		input := tagging.GetResourcesInput{ResourceTypeFilters: resourceTypes, ResourcesPerPage: new(int32(100))}
		for key, value := range identifier {
			values := []string{value}
			if key == o.names.ClusterTag() {
				values = append(values, layout.Shared)
			}
			input.TagFilters = append(input.TagFilters, types.TagFilter{Key: &key, Values: values})
		}
		return account.All(ctx, in.Tagging.GetResources, input, func(page *tagging.GetResourcesOutput) []types.ResourceTagMapping { return page.ResourceTagMappingList })
	})
	seen := map[arn.ARN]bool{}
	for _, resource := range found {
		name, malformed := arn.Parse(aws.ToString(resource.ResourceARN))
		switch tags := tagsOf(resource.Tags); {
		case malformed != nil || seen[name]:
		case o.owns(tags):
			search.own = append(search.own, name)
		case o.shares(tags):
			search.shared = append(search.shared, name)
		}
		seen[name] = true
	}
	return search, err
}

// owned lists those whose service and resource begin as in "ec2:snapshot".
func (t tagSearch) owned(prefix string) []arn.ARN {
	return where(t.own, func(name arn.ARN) bool { return strings.HasPrefix(name.Service+":"+name.Resource, prefix) })
}

// sharedEC2 finds the cluster's tag on the user's subnets, and on whatever else of EC2's has it.
func (s *survey) sharedEC2(ctx context.Context) ([]cloud.Leftover, error) {
	marks, err := account.All(ctx, s.EC2.DescribeTags, ec2.DescribeTagsInput{Filters: append(filter("key", s.names.ClusterTag()), filter("value", layout.Shared)...)},
		func(page *ec2.DescribeTagsOutput) []ec2types.TagDescription { return page.Tags })
	marks = where(marks, func(mark ec2types.TagDescription) bool {
		return s.shares(layout.Tags{*mark.Key: aws.ToString(mark.Value)})
	})
	return s.releaseOnce(mapped(marks, func(mark ec2types.TagDescription) string { return *mark.ResourceId }), func(ctx context.Context, id string) error {
		return errOf(s.EC2.DeleteTags(ctx, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: tagList[ec2types.Tag](s.mark())}))
	}), err
}

// sharedElsewhere finds it in the services that have no surveyor for it.
func (s *survey) sharedElsewhere(context.Context) ([]cloud.Leftover, error) {
	others := where(s.search.shared, func(name arn.ARN) bool { return !oneOf(name.Service, "ec2", "iam", "route53") })
	return s.releaseOnce(mapped(others, arn.ARN.String), func(ctx context.Context, name string) error {
		reply, err := s.Tagging.UntagResources(ctx, &tagging.UntagResourcesInput{ResourceARNList: []string{name}, TagKeys: []string{s.names.ClusterTag()}})
		if err != nil {
			return err
		}
		if failure, failed := reply.FailedResourcesMap[name]; failed {
			return account.Refusal(new(string(failure.ErrorCode)), failure.ErrorMessage)
		}
		return nil
	}), nil
}

// releaseOnce does not list a resource again, since an index of tags may go on showing it long after.
func (s *survey) releaseOnce(names []string, untag func(context.Context, string) error) (left []cloud.Leftover) {
	for _, name := range names {
		if _, untagged := s.untagged.Load(name); !untagged {
			left = append(left, released(kindShared, name, func(ctx context.Context) error {
				err := unlessGone(untag(ctx, name))
				if err == nil {
					s.untagged.Store(name, true)
				}
				return err
			}))
		}
	}
	return left
}
