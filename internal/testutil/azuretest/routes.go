package azuretest

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// route is a call other than reading, writing, deleting or listing resources.
type route struct {
	pattern *regexp.Regexp
	// action is the permission that it takes, if any.
	action string
	handle func(*Server, *request) (reply, error)
}

// on takes a pattern for the method and the path after the subscription, in which * is one segment.
func on(pattern, action string, handle func(*Server, *request) (reply, error)) route {
	pattern = strings.NewReplacer("**", ".*", "*", "[^/]+").Replace(pattern)
	return route{regexp.MustCompile("(?i)^" + pattern + "$"), action, handle}
}

const (
	inGroup    = "/resourceGroups/*/providers/"
	oneMachine = inGroup + virtualMachines + "/*"
	oneOffer   = "/providers/Microsoft.Compute/locations/(*)/publishers/(*)/artifacttypes/vmimage/offers/(*)/skus/(*)/versions"
)

var routes = []route{
	on("GET (/subscriptions)?", "", (*Server).getSubscription),
	on("GET /locations", "", (*Server).listLocations),
	on("GET /providers(?:/(*))?", "", (*Server).getProviders),
	on("GET (?:/providers/*/locations/*)?/(operations|operationResults)/(*)", "", (*Server).poll),
	on("GET (?:/resourceGroups/*)?/resources", "Microsoft.Resources/subscriptions/resourceGroups/resources/read", (*Server).listAnything),
	on("GET (**)/providers/Microsoft.Resources/tags/default", "Microsoft.Resources/tags/read", (*Server).getTags),
	on("(?:PUT|PATCH) (**)/providers/Microsoft.Resources/tags/default", "Microsoft.Resources/tags/write", (*Server).changeTags),
	on("GET **/providers/Microsoft.Authorization/permissions", "", (*Server).listPermissions),
	on("GET (**)/providers/"+roleAssignments, roleAssignments+"/read", (*Server).listAssignments),
	on("GET /providers/(*)/locations/(*)/usages", "", (*Server).listUsages),
	on("GET /providers/Microsoft.Compute/skus", "Microsoft.Compute/skus/read", (*Server).listSizes),
	on("GET "+oneOffer+"(?:/(*))?", "", (*Server).getOffer),
	on("GET /providers/Microsoft.MarketplaceOrdering/offerTypes/virtualmachine/publishers/(*)/offers/(*)/plans/(*)/agreements/current", "", (*Server).agreement),
	on("POST ("+oneMachine+")/retrieveBootDiagnosticsData", virtualMachines+"/retrieveBootDiagnosticsData/action", (*Server).bootDiagnostics),
	on("POST ("+oneMachine+")/start", virtualMachines+"/start/action", (*Server).start),
	on("GET ("+inGroup+virtualNetworks+"/*)/CheckIPAddressAvailability", virtualNetworks+"/checkIpAddressAvailability/read", (*Server).checkAddress),
	on("GET ("+inGroup+publicZones+"/*)/(?:all|recordsets)", publicZones+"/recordsets/read", (*Server).listRecords),
	on("GET ("+inGroup+privateZones+"/*)/ALL", privateZones+"/ALL/read", (*Server).listRecords),
	on("POST /providers/Microsoft.Storage/checkNameAvailability", "Microsoft.Storage/checknameavailability/read", (*Server).checkAccountName),
	on("POST ("+inGroup+storageAccounts+"/*)/listKeys", storageAccounts+"/listkeys/action", (*Server).listKeys),
}

func (s *Server) route(r *request) (reply, error) {
	path := string(r.path)
	if r.path.within(subscription) {
		path = path[len(subscription):]
	}
	for _, route := range routes {
		if matched := route.pattern.FindStringSubmatch(r.Method + " " + path); matched != nil {
			r.matched = matched[1:]
			if err := s.authorize(route.action, r.path); err != nil {
				return reply{}, err
			}
			return route.handle(s, r)
		}
	}
	return s.routeResource(r)
}

// subject returns the resource that the first group of a route's pattern names.
func (s *Server) subject(r *request) (*resource, error) {
	return s.find(subscription + id(r.matched[0]))
}

// kindAt returns the kind of the resource, or of the list, at a path.
func (s *Server) kindAt(path id) *kind {
	return cmp.Or(s.kinds[path.kindKey()], s.kinds[(path+"/item").kindKey()])
}

var verbs = map[string]string{http.MethodGet: "read", http.MethodPut: "write", http.MethodPatch: "write", http.MethodDelete: "delete"}

func (s *Server) routeResource(r *request) (reply, error) {
	kind, list := s.kindAt(r.path), r.path.kindKey() == ""
	if kind == nil || verbs[r.Method] == "" || list && r.Method != http.MethodGet {
		s.tb.Errorf("azuretest does not model %s %s", r.Method, r.path)
		return reply{}, invalid("InvalidResourceType", "There is no such operation.")
	}
	if version := r.query.Get("api-version"); !slices.Contains(kind.versions, version) {
		return reply{}, invalid("NoRegisteredProviderFound", "%s has no API version %s; it has %s.", kind.name, version, strings.Join(kind.versions, ", "))
	}
	if err := s.authorize(kind.action(verbs[r.Method]), r.path); err != nil {
		return reply{}, err
	}
	switch {
	case list:
		return s.list(r, kind)
	case r.Method == http.MethodGet:
		return s.get(r)
	case r.Method == http.MethodDelete:
		return s.delete(r, kind)
	default:
		return s.put(r, kind)
	}
}
