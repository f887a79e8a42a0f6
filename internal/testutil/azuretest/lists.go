package azuretest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

const skipToken = "$skiptoken"

func shuffle[T any](s *Server, items []T) {
	if s.behaviour.Shuffle != 0 {
		s.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
}

// shuffled answers with a list, in no particular order.
func (s *Server) shuffled(r *request, items []Object) (reply, error) {
	shuffle(s, items)
	return s.page(r, items)
}

func (s *Server) page(r *request, items []Object) (reply, error) {
	size := min(len(items), cmp.Or(s.behaviour.PageSize, 50))
	page := Object{"value": append([]Object{}, items[:size]...)}
	if size < len(items) {
		token := guid("page", s.next())
		s.pages[token] = items[size:]
		r.query.Set(skipToken, token)
		page["nextLink"] = "https://" + s.cloud.management + r.URL.EscapedPath() + "?" + r.query.Encode()
	}
	return ok(page)
}

// scopeOf returns what holds the items of the list at a path.
func (s *Server) scopeOf(list id) (id, error) {
	scope := (list + "/item").parent()
	if scope.is(subscription) {
		return scope, nil
	}
	_, err := s.find(scope)
	return scope, err
}

// list answers with the resources of one kind in a subscription, a group or a parent.
func (s *Server) list(r *request, kind *kind) (reply, error) {
	scope, err := s.scopeOf(r.path)
	if err != nil {
		return reply{}, err
	}
	wanted, err := parseFilter(r, "tagName", "tagValue")
	if err != nil {
		return reply{}, err
	}
	var items []Object
	for _, found := range s.all(kind.name, scope) {
		if !wanted.matches(found) {
			continue
		}
		view := s.view(found)
		view["id"] = listedID(found, scope)
		if kind.name == virtualMachines && r.query.Get("statusOnly") == "true" {
			view = Object{"id": view["id"], "name": view["name"], "type": view["type"], "location": view["location"]}
			view.set("properties.instanceView", instanceView(found))
		}
		items = append(items, view)
	}
	if kind.name == virtualMachines && r.query.Has("$expand") {
		return reply{}, invalid("BadRequest", "Machines can be listed with $expand only together with a filter on their scale set.")
	}
	return s.shuffled(r, items)
}

func listedID(r *resource, scope id) id {
	if scope.is(subscription) && strings.HasPrefix(r.kind.name, "Microsoft.Compute/") {
		return r.id.shouted()
	}
	return r.id
}

// listAnything answers with the outlines of resources of all kinds.
func (s *Server) listAnything(r *request) (reply, error) {
	scope, err := s.scopeOf(r.path)
	if err != nil {
		return reply{}, err
	}
	wanted, err := parseFilter(r, "tagName", "tagValue", "resourceType", "location", "name")
	if err != nil {
		return reply{}, err
	}
	if wanted["tagName"] != "" && wanted["resourceType"]+wanted["location"]+wanted["name"] != "" {
		return reply{}, invalid("InvalidFilterInQueryString", "A filter on tags cannot be combined with another.")
	}
	var items []Object
	for _, found := range s.below(scope) {
		if !found.kind.tracked() || found.kind.name == groups || !wanted.matches(found) {
			continue
		}
		item := s.outline(found, scope, strings.Split(r.query.Get("$expand"), ","))
		if wanted["tagName"] != "" {
			item.remove("tags")
		}
		items = append(items, item)
	}
	return s.shuffled(r, items)
}

func (s *Server) outline(r *resource, scope id, expand []string) Object {
	view, name := s.view(r), r.id.name()
	for parent := r.id.parent(); !parent.is(r.id.group()); parent = parent.parent() {
		name = parent.name() + "/" + name
	}
	item := Object{"id": listedID(r, scope), "name": name}
	for _, key := range []string{"type", "location", "tags", "sku", "kind", "plan", managedBy} {
		if view[key] != nil {
			item[key] = view[key]
		}
	}
	extras := Object{"createdTime": r.created.UTC().Format(time.RFC3339Nano), "changedTime": r.changed.UTC().Format(time.RFC3339Nano), "provisioningState": r.state}
	for _, key := range expand {
		if key = strings.TrimSpace(key); extras[key] != nil {
			item[key] = extras[key]
		}
	}
	return item
}

// filter holds the value that each field must have.
type filter map[string]string

var filterTerm = regexp.MustCompile(`^(\w+) eq '((?:[^']|'')*)'(?: and |$)`)

// parseFilter reads a request's $filter, which may compare some fields for equality.
func parseFilter(r *request, fields ...string) (filter, error) {
	wanted := filter{}
	for rest := r.query.Get("$filter"); rest != ""; {
		term := filterTerm.FindStringSubmatch(rest)
		if term == nil || !slices.Contains(fields, term[1]) {
			return nil, invalid("InvalidFilterInQueryString", "The filter %q is not understood.", rest)
		}
		wanted[term[1]], rest = strings.ReplaceAll(term[2], "''", "'"), rest[len(term[0]):]
	}
	return wanted, nil
}

func (f filter) matches(r *resource) bool {
	for field, path := range map[string]string{"resourceType": "type", "location": "location", "name": "name"} {
		if f[field] != "" && !r.doc.is(path, f[field]) {
			return false
		}
	}
	tags := r.doc.Object("tags")
	key, tagged := tagKey(tags, f["tagName"])
	return f["tagName"] == "" || tagged && (f["tagValue"] == "" || tags[key] == f["tagValue"])
}
