package azuretest

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Some of the regions. All but ZonelessRegion have the zones 1, 2 and 3.
const (
	Region           = "centralus"
	ZonelessRegion   = "northcentralus"
	GovernmentRegion = "usgovvirginia"
)

type region struct {
	name, display string
	zonal         bool
}

func (r region) zones() []string {
	if r.zonal {
		return []string{"1", "2", "3"}
	}
	return []string{}
}

// region finds one by either of its names.
func (s *Server) region(name string) (region, error) {
	for _, region := range s.cloud.regions {
		if strings.EqualFold(region.name, name) || strings.EqualFold(region.display, name) {
			return region, nil
		}
	}
	return region{}, invalid("LocationNotAvailableForResourceType", "The location '%s' is not available.", name)
}

// checkPlace checks a resource's location and zones, neither of which can change.
func (s *Server) checkPlace(r, old *resource) error {
	switch {
	case !r.kind.tracked():
		return nil
	case !r.doc.has("location"):
		return invalid("LocationRequired", "%s needs a location.", r.id.name())
	case r.kind.placement == global && r.doc.is("location", "global"):
		return nil
	case r.kind.placement == global:
		return invalid("LocationNotAvailableForResourceType", "The location of %s must be global.", r.id.name())
	}
	region, err := s.region(r.location())
	if err != nil {
		return err
	}
	r.doc["location"] = region.name
	for _, each := range r.withParts() {
		for _, zone := range each.doc.Texts("zones") {
			if !slices.Contains(region.zones(), zone) {
				return invalid("AvailabilityZoneNotSupported", "%s has no zone %q for %s.", region.name, zone, each.id.name())
			}
		}
	}
	switch {
	case old != nil && old.location() != region.name && r.kind.name == groups:
		return conflict("InvalidResourceGroupLocation", "The resource group %s already exists in %s.", r.id.name(), old.location())
	case old != nil && old.location() != region.name:
		return conflict("InvalidResourceLocation", "%s already exists in %s.", r.id.name(), old.location())
	}
	return unchanged(r, old, "zones")
}

// unchanged refuses a change to what is settled when a resource is made.
func unchanged(r, old *resource, paths ...string) error {
	for _, path := range paths {
		if old != nil && !slices.EqualFunc(r.doc.Texts(path), old.doc.Texts(path), strings.EqualFold) {
			return conflict("PropertyChangeNotAllowed", "Changing property '%s' is not allowed.", path)
		}
	}
	return nil
}

func (s *Server) getSubscription(r *request) (reply, error) {
	one := Object{"id": subscription, "subscriptionId": Subscription, "tenantId": Tenant, "displayName": "Tests", "state": "Enabled"}
	if r.matched[0] != "" {
		return s.page(r, []Object{one})
	}
	return ok(one)
}

// listLocations has no pages, and includes a geography, which is not a place for resources.
func (s *Server) listLocations(*request) (reply, error) {
	location := func(name, display, kind string) Object {
		return Object{"id": subscription.child("locations", name), "name": name, "displayName": display, "type": "Region", "metadata": Object{"regionType": kind}}
	}
	items := []Object{location("unitedstates", "United States", "Logical")}
	for _, region := range s.cloud.regions {
		item := location(region.name, region.display, "Physical")
		for _, zone := range region.zones() {
			item.add("availabilityZoneMappings", Object{"logicalZone": zone, "physicalZone": region.name + "-az" + zone})
		}
		items = append(items, item)
	}
	return ok(Object{"value": items})
}

// getProviders answers with one provider or all, with the API versions of their types.
func (s *Server) getProviders(r *request) (reply, error) {
	var places []string
	for _, region := range s.cloud.regions {
		places = append(places, region.display)
	}
	var items []Object
	for _, key := range slices.Sorted(maps.Keys(s.kinds)) {
		kind := s.kinds[key]
		namespace, name, _ := strings.Cut(kind.name, "/")
		if len(items) == 0 || items[0]["namespace"] != namespace {
			items = slices.Insert(items, 0, Object{"id": subscription.child("providers", namespace), "namespace": namespace, "registrationState": "Registered"})
		}
		if kind.placement != part {
			items[0].add("resourceTypes", Object{"resourceType": name, "apiVersions": slices.Concat(s.Announced, kind.versions), "locations": places})
		}
	}
	if r.matched[0] == "" {
		return s.shuffled(r, items)
	}
	for _, item := range items {
		if item.is("namespace", r.matched[0]) {
			return ok(item)
		}
	}
	return reply{}, refuse(http.StatusNotFound, "InvalidResourceNamespace", "There is no provider %s.", r.matched[0])
}
