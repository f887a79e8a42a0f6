package azuretest

import (
	"fmt"
	"time"

	"sigs.k8s.io/yaml"
)

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

func (s *Server) mustFind(resource string) *resource {
	s.tb.Helper()
	found, err := s.find(id(resource))
	s.must(err)
	return found
}

func (s *Server) parse(format string, args []any) Object {
	s.tb.Helper()
	doc := Object{}
	s.must(yaml.Unmarshal(fmt.Appendf(nil, format, args...), &doc))
	return doc
}

// Put makes or replaces a resource, or a part of one, from formatted YAML or JSON, and returns its ID.
// Unless that says otherwise, it is where its group is, and a group is in the cloud's first region.
func (s *Server) Put(resource, format string, args ...any) string {
	s.tb.Helper()
	defer s.lock()()
	i, doc := id(resource), s.parse(format, args)
	switch kind, group := s.kinds[i.kindKey()], s.lookup(i.group()); {
	case kind == nil:
		s.tb.Fatalf("azuretest does not model %s", i)
	case kind.placement == global:
		doc.setDefault("location", "global")
	case kind.placement == regional && group != nil:
		doc.setDefault("location", group.location())
	case kind.placement == regional:
		doc.setDefault("location", s.Region())
	case kind.name == roleAssignments:
		s.principals[doc.Text("properties.principalId")] = time.Time{}
	}
	_, err := s.store(i, doc)
	s.must(err)
	return resource
}

// Patch merges formatted YAML into a resource. Lists are replaced, and null removes.
func (s *Server) Patch(resource, format string, args ...any) {
	s.tb.Helper()
	defer s.lock()()
	doc := s.mustFind(resource).doc.clone()
	doc.Merge(s.parse(format, args))
	_, err := s.store(id(resource), doc)
	s.must(err)
}

// Delete deletes a resource, a part of one or a group.
func (s *Server) Delete(resource string) {
	s.tb.Helper()
	defer s.lock()()
	s.must(s.remove(s.mustFind(resource).id))
}

// Get returns a resource as a GET would, or nil.
func (s *Server) Get(resource string) Object {
	defer s.lock()()
	if r := s.lookup(id(resource)); r != nil {
		return s.view(r).clone()
	}
	return nil
}

// IDs lists in order all groups, resources and parts whose IDs begin with a scope's. An empty scope is all of them.
func (s *Server) IDs(scope string) (ids []string) {
	defer s.lock()()
	for _, r := range s.below(id(scope)) {
		ids = append(ids, string(r.id))
	}
	return ids
}

// Age makes all that exists older.
func (s *Server) Age(by time.Duration) {
	defer s.lock()()
	for _, r := range s.resources {
		r.created, r.changed = r.created.Add(-by), r.changed.Add(-by)
	}
}
