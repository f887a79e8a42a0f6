package azuretest

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// put answers PUT, which replaces a resource, and PATCH, which merges all but the tags.
func (s *Server) put(r *request, kind *kind) (reply, error) {
	old, doc := s.lookup(r.path), r.body
	if doc == nil {
		return reply{}, invalid("InvalidRequestContent", "The request has no body.")
	}
	if err := s.mayWrite(r, kind); err != nil {
		return reply{}, err
	}
	if r.Method == http.MethodPatch {
		if _, err := s.find(r.path); err != nil {
			return reply{}, err
		}
		if doc = old.doc.clone(); r.body["tags"] != nil {
			doc.remove("tags")
		}
		doc.Merge(r.body)
	} else if err := s.authorizeReferences(kind, r.path, doc); err != nil {
		return reply{}, err
	}
	stored, err := s.store(r.path, doc)
	if err != nil {
		return reply{}, err
	}
	status, state, takes := kind.created, creating, kind.making
	if old != nil {
		status, state, takes = http.StatusOK, updating, min(takes, longestUpdate)
	}
	if kind.put == atOnce || r.Method == http.MethodPatch || old != nil && old.state == succeeded && kind.put == byLocation {
		return reply{status: status, body: s.view(stored), takes: s.behaviour.Scaled(takes)}, nil
	}
	if kind.busy == "AnotherOperationInProgress" {
		state = updating // The network provider has no other word for it.
	}
	accepted := s.begin(r, stored, state, kind.put, takes, func() error { return nil })
	if kind.put == byStatus {
		accepted.status, accepted.body = status, s.view(stored)
	}
	return accepted, nil
}

// mayWrite checks a request's preconditions, and that nothing else is being done to the resource or its whole.
func (s *Server) mayWrite(r *request, kind *kind) error {
	old := s.lookup(r.path)
	match, noneMatch := r.Header.Get("If-Match"), r.Header.Get("If-None-Match")
	if kind.etags && (noneMatch == "*" && old != nil || match != "" && (old == nil || match != "*" && match != old.etag)) {
		return refuse(http.StatusPreconditionFailed, "PreconditionFailed", "%s is not as the request expects.", r.path.name())
	}
	if kind.readOnly {
		return refuse(http.StatusMethodNotAllowed, "MethodNotAllowed", "%s can be changed only with their parent.", kind.collection())
	}
	if kind.placement == part {
		old = s.lookup(r.path.parent())
	}
	switch {
	case old == nil || old.busy == nil || kind.name == groups:
		return nil
	case kind.busy != "" || old.state == deleting:
		return conflict(cmp.Or(kind.busy, "OperationNotAllowed"), "Another operation on %s is in progress.", old.id.name())
	}
	return nil
}

func (s *Server) delete(r *request, kind *kind) (reply, error) {
	old, err := s.find(r.path)
	switch {
	case s.lookup(r.path.group()) == nil && r.path.group() != "":
		return reply{}, err
	case old == nil:
		return reply{status: http.StatusNoContent}, nil
	case old.state == deleting && kind.placement != part:
		return s.accepted(r, old.busy, kind.delete), nil
	}
	if err := s.mayWrite(r, kind); err != nil {
		return reply{}, err
	}
	if kind.placement == part {
		if _, err := s.storePart(old.id, kind, nil); err != nil {
			return reply{}, err
		}
		return s.begin(r, old, updating, kind.delete, kind.deleting, func() error { return nil }), nil
	}
	if kind.name != groups {
		if err := s.mayRemove(old); err != nil {
			return reply{}, err
		}
	}
	if kind.delete != atOnce {
		return s.begin(r, old, deleting, kind.delete, s.deletionTime(old), func() error { return s.remove(old.id) }), nil
	}
	answer := reply{status: http.StatusOK}
	if kind.name == roleAssignments {
		answer.body = s.view(old)
	}
	return answer, s.remove(old.id)
}

// deletionTime is longer for a group that holds machines, which must go before all else.
func (s *Server) deletionTime(r *resource) time.Duration {
	if machines := s.all(virtualMachines, r.id); r.kind.name == groups && len(machines) > 0 {
		return r.kind.deleting + machines[0].kind.deleting
	}
	return r.kind.deleting
}

func (s *Server) mayRemove(r *resource) error {
	if r.id.name() == "@" && slices.Contains([]string{"SOA", "NS"}, r.kind.collection()) {
		return invalid("BadRequest", "A zone's own %s record cannot be deleted.", r.kind.collection())
	}
	for _, below := range s.below(r.id) {
		if below != r && below.kind.sheltered {
			return conflict("CannotDeleteResource", "%s still holds %s.", r.id.name(), below.id)
		}
	}
	return s.checkUnused(r, nil)
}

// remove deletes a resource with all that is below it, unless something is in the way.
func (s *Server) remove(i id) error {
	r := s.lookup(i)
	switch {
	case r == nil:
		return nil
	case r.kind.placement == part:
		_, err := s.storePart(i, r.kind, nil)
		return err
	case r.kind.name == groups:
		if err := s.empty(r); err != nil {
			return err
		}
	default:
		if err := s.mayRemove(r); err != nil {
			return err
		}
	}
	for _, below := range s.below(i) {
		delete(s.resources, below.id.key())
	}
	if r.kind.removed != nil {
		r.kind.removed(s, r)
	}
	return nil
}

// empty deletes what a group holds, in whatever order works. What is used from outside stays, and so does the group.
func (s *Server) empty(group *resource) error {
	for {
		var obstacle error
		before := len(s.resources)
		for _, r := range s.below(group.id) {
			if r != group && r.kind.tracked() {
				obstacle = cmp.Or(s.remove(r.id), obstacle)
			}
		}
		if obstacle == nil {
			return nil
		}
		if len(s.resources) == before {
			return conflict("ResourceGroupDeletionBlocked", "Some of what %s holds could not be deleted: %v", group.id.name(), obstacle)
		}
	}
}
