package infra

import (
	"context"
	"errors"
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
	return mapped(marks, func(mark ec2types.TagDescription) cloud.Leftover {
		return released(kindShared, *mark.ResourceId, func(ctx context.Context) error {
			return errOf(s.EC2.DeleteTags(ctx, &ec2.DeleteTagsInput{Resources: []string{*mark.ResourceId}, Tags: tagList[ec2types.Tag](s.mark())}))
		})
	}), err
}

// sharedElsewhere finds it in the services that have no surveyor for it. Each is released once, whatever the index goes on saying.
func (s *survey) sharedElsewhere(context.Context) (left []cloud.Leftover, _ error) {
	for _, name := range s.search.shared {
		if _, untagged := s.untagged.Load(name); untagged || stateIn(name.Service, "ec2", "iam", "route53") {
			continue
		}
		left = append(left, released(kindShared, name.String(), func(ctx context.Context) error {
			reply, err := s.Tagging.UntagResources(ctx, &tagging.UntagResourcesInput{ResourceARNList: []string{name.String()}, TagKeys: []string{s.names.ClusterTag()}})
			if err != nil {
				return err
			}
			for _, failure := range reply.FailedResourcesMap {
				return errors.New(aws.ToString(failure.ErrorMessage))
			}
			s.untagged.Store(name, true)
			return nil
		}))
	}
	return left, nil
}
