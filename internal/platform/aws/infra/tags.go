package infra

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
)

// Each service has a Tag type of its own. All have these two fields, but no method by which a constraint could reach them.
const keyField, valueField = "Key", "Value"

// tagsOf reads any service's tags.
func tagsOf[Tag any](list []Tag) layout.Tags {
	tags := layout.Tags{}
	for _, tag := range list {
		text := func(field string) string {
			return aws.ToString(reflect.ValueOf(tag).FieldByName(field).Interface().(*string))
		}
		tags[text(keyField)] = text(valueField)
	}
	return tags
}

// tagList writes any service's tags, in order.
func tagList[Tag any](tags layout.Tags) []Tag {
	list := make([]Tag, len(tags))
	for i, key := range slices.Sorted(maps.Keys(tags)) {
		tag := reflect.ValueOf(&list[i]).Elem()
		tag.FieldByName(keyField).Set(reflect.ValueOf(new(key)))
		tag.FieldByName(valueField).Set(reflect.ValueOf(new(tags[key])))
	}
	return list
}

// tagged has EC2 tag what a call makes in the same act, so that nothing is ever without its tags.
func tagged(tags layout.Tags, types ...ec2types.ResourceType) (specifications []ec2types.TagSpecification) {
	for _, resource := range types {
		specifications = append(specifications, ec2types.TagSpecification{ResourceType: resource, Tags: tagList[ec2types.Tag](tags)})
	}
	return specifications
}

// merged gives the later of two values for a key.
func merged(all ...layout.Tags) layout.Tags {
	tags := layout.Tags{}
	for _, more := range all {
		maps.Copy(tags, more)
	}
	return tags
}

func includes(tags, part layout.Tags) bool {
	for key, want := range part {
		if value, set := tags[key]; !set || value != want {
			return false
		}
	}
	return true
}

// owner tells a cluster's resources from all others, by whole keys and values.
type owner struct {
	names       layout.Names
	identifiers []layout.Tags
}

func ownerOf(identity platform.Identity, recorded []layout.Tags) owner {
	o := owner{names: layout.Names(identity.InfraID)}
	o.identifiers = o.names.Identifiers(identity.ClusterID)
	for _, identifier := range recorded {
		// One that says nothing would match everything.
		blank := len(identifier) == 0 || slices.Contains(slices.Collect(maps.Values(identifier)), "")
		if !blank && !slices.ContainsFunc(o.identifiers, func(known layout.Tags) bool { return maps.Equal(known, identifier) }) {
			o.identifiers = append(o.identifiers, identifier)
		}
	}
	return o
}

func (o owner) owns(tags layout.Tags) bool {
	return !o.shares(tags) && slices.ContainsFunc(o.identifiers, func(identifier layout.Tags) bool { return includes(tags, identifier) })
}

func (o owner) shares(tags layout.Tags) bool { return includes(tags, o.mark()) }

// mark is the tag for what the cluster uses but does not own.
func (o owner) mark() layout.Tags { return layout.Tags{o.names.ClusterTag(): layout.Shared} }

// unclaimed reports whether no cluster, not even this one, says that it owns or shares a resource.
func unclaimed(tags layout.Tags) bool {
	return len(clustersIn(tags, layout.Owned)) == 0 && len(clustersIn(tags, layout.Shared)) == 0 && tags[layout.ClusterIDTag] == ""
}

// clustersIn lists the infra IDs that have tagged a resource as owned, or as shared.
func clustersIn(tags layout.Tags, relation string) (ids []string) {
	for key, value := range tags {
		for _, prefix := range []string{layout.ClusterTagPrefix, layout.ClusterAPITagPrefix} {
			if id, found := strings.CutPrefix(key, prefix); found && value == relation && key != layout.UnmanagedTag {
				ids = append(ids, id)
			}
		}
	}
	return distinct(ids)
}
