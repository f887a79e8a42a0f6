package infra

import (
	"context"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
)

// List implements platform.Provisioner. It goes by instances, and by what lasts longest of a cluster without any.
func (Provisioner) List(ctx context.Context, region string) ([]platform.Listing, error) {
	in, err := account.Open(ctx, region, nil)
	if err != nil {
		return nil, err
	}
	if region == "" {
		slog.Info("Looking in " + in.Region + "; --region names another.")
	}
	s, anyCluster := &site{Account: in}, filter("tag-key", layout.ClusterTagPrefix+"*", layout.ClusterAPITagPrefix+"*")
	var instances []item[types.Instance]
	var vpcs, groups, addresses []layout.Tags
	var buckets []string
	err = together(
		func() (err error) { buckets, err = s.bucketNames(ctx, ""); return err },
		func() (err error) { instances, err = s.livingInstances(ctx, anyCluster); return err },
		func() (err error) { vpcs, err = onlyTags(s.vpcs(ctx, anyCluster)); return err },
		func() (err error) { groups, err = onlyTags(s.securityGroups(ctx, anyCluster)); return err },
		func() (err error) { addresses, err = onlyTags(s.addresses(ctx, anyCluster)); return err })
	ofInstances, _ := onlyTags(instances, nil)
	found := listings(slices.Concat(ofInstances, vpcs, groups, addresses, mapped(buckets, s.tagsByName)), in.Region)
	for _, instance := range instances {
		for _, id := range clustersIn(instance.tags, layout.Owned) {
			if listing := found[id]; listing != nil {
				listing.Machines++
				if isUp(instance.is) {
					listing.Running++
				}
			}
		}
	}
	return mapped(slices.Sorted(maps.Keys(found)), func(id string) platform.Listing { return *found[id] }), account.Explain(err)
}

func onlyTags[T any](items []item[T], err error) ([]layout.Tags, error) {
	return mapped(items, func(i item[T]) layout.Tags { return i.tags }), err
}

// tagsByName gives the tags that the name of the bootstrap's or the registry's bucket implies. Either may outlast all else.
func (s *site) tagsByName(bucket string) layout.Tags {
	id, found := strings.CutPrefix(bucket, layout.Names("").Bucket())
	if !found {
		id, _, found = strings.Cut(bucket, "-image-registry-"+s.Region)
	}
	if !found {
		return nil
	}
	return layout.Tags{layout.NameTag: id + "-bucket", layout.Names(id).ClusterTag(): layout.Owned}
}

// listings finds OpenShift's clusters among all that use Kubernetes' tag, by their infra IDs and the names that derive from those.
func listings(resources []layout.Tags, region string) map[string]*platform.Listing {
	infraID := regexp.MustCompile(`^(.+)-[a-z0-9]{5}$`)
	found := map[string]*platform.Listing{}
	for _, tags := range resources {
		for _, id := range clustersIn(tags, layout.Owned) {
			if parts := infraID.FindStringSubmatch(id); parts != nil && strings.HasPrefix(tags[layout.NameTag], id+"-") && tags["aws:eks:cluster-name"] == "" {
				found[id] = &platform.Listing{Name: parts[1], InfraID: id, Platform: string(installconfig.PlatformAWS), Region: region}
			}
		}
	}
	return found
}
