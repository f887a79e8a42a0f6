package awstest

import (
	"maps"
	"slices"
)

// createPlacement keeps a placement group, of which moto knows nothing.
func (c call) createPlacement() reply {
	name, tags := c.params.Get("GroupName"), branch("tagSet")
	values := c.numbered("TagSpecification.1.Tag.%d.Value")
	for i, key := range c.numbered("TagSpecification.1.Tag.%d.Key") {
		tags.kids = append(tags.kids, branch("item", leaf("key", key), leaf("value", values[i])))
	}
	c.account.placements[name] = branch("item", leaf("groupName", name), leaf("groupId", "pg-"+name), leaf("state", "available"), tags)
	return c.succeed()
}

func (c call) describePlacements() reply {
	filters := c.takeFilters()
	return c.succeed(branch("placementGroupSet", slices.DeleteFunc(slices.Collect(maps.Values(c.account.placements)), func(group *node) bool {
		return slices.ContainsFunc(filters, func(f filter) bool { return !f.passes(nil, group) })
	})...))
}

func (c call) deletePlacement() reply {
	name := c.params.Get("GroupName")
	if c.account.placements[name] == nil {
		return c.refuse("InvalidPlacementGroup.Unknown", "the placement group %s is unknown", name)
	}
	delete(c.account.placements, name)
	return c.succeed()
}
