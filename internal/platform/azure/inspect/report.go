package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/layout"
)

// releases is a span of OpenShift 4's minor releases. It is zero for what none of them makes.
type releases struct{ first, last int }

const (
	oldest = 2 // OpenShift came to Azure with 4.2.
	onward = 999
)

func (r releases) String() string {
	switch r.last {
	case 0:
		return ""
	case onward:
		return fmt.Sprintf("4.%d+", r.first)
	case r.first:
		return fmt.Sprintf("4.%d", r.first)
	default:
		return fmt.Sprintf("4.%d-4.%d", r.first, r.last)
	}
}

// shape is one way in which a component can be laid out.
type shape struct {
	releases
	// difference is nil for a shape that Slipway makes too.
	difference *platform.Difference
}

// sorting holds the names of a component's resources by their shape.
type sorting map[*shape][]string

func (s sorting) add(kind *shape, names ...string) { s[kind] = append(s[kind], names...) }

// shapes lists the oldest first.
func (s sorting) shapes() []*shape {
	return slices.SortedFunc(maps.Keys(s), func(a, b *shape) int {
		return cmp.Or(cmp.Or(a.first, onward)-cmp.Or(b.first, onward), cmp.Compare(slices.Min(s[a]), slices.Min(s[b])))
	})
}

type component struct {
	name string
	sorting
}

func (c component) report(of platform.Inspection) platform.Component {
	layouts := []platform.Layout{}
	for _, kind := range c.shapes() {
		found := platform.Layout{
			Generation: cmp.Or(kind.String(), platform.UnknownLayout), Difference: kind.difference,
			Resources: slices.Compact(slices.Sorted(slices.Values(c.sorting[kind]))),
		}
		// The tag says who made the cluster, but only the resources can say that they are still that way.
		switch version := of.Recorded[c.name]; {
		case version > layout.Architecture()[c.name]:
			found.Generation, found.Difference = fmt.Sprint("slipway-", version), fromLaterSlipway
		case version > 0 && kind.difference == nil:
			found.Generation = fmt.Sprint("slipway-", version)
		case of.Service != "" && kind.difference != nil:
			// The service denies its customers any change in the group.
			found.Difference = &platform.Difference{What: kind.difference.What, Risk: kind.difference.Risk}
		}
		layouts = append(layouts, found)
	}
	return platform.Component{Name: c.name, Layouts: layouts}
}

// fit narrows down the releases by each component's oldest shape. Machines come
// last and cannot overrule the rest, since they are replaced and their images chosen.
func fit(components []component) (span releases) {
	for _, c := range components {
		if shapes := c.shapes(); len(shapes) > 0 && shapes[0].first > 0 {
			if both := (releases{max(span.first, shapes[0].first), min(cmp.Or(span.last, onward), shapes[0].last)}); both.first <= both.last {
				span = both
			}
		}
	}
	return span
}
