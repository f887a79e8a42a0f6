package azuretest

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Provisioning states.
const (
	creating  = "Creating"
	updating  = "Updating"
	deleting  = "Deleting"
	succeeded = "Succeeded"
	failed    = "Failed"
)

// resource is one that the server holds, or a part of one.
type resource struct {
	id   id
	kind *kind
	// doc is what was put, with what Azure adds once and for all. What changes by itself is added by view.
	doc Object
	// whole is the resource that it is a part of, or else itself.
	whole      *resource
	parts      []*resource
	references []reference
	*life
}

// life is what stays with a resource when a PUT replaces it, and is shared by its parts.
type life struct {
	// incarnation tells it from any other that ever has its ID, on any server.
	incarnation      string
	created, changed time.Time
	state, etag      string
	// busy is the operation that is under way on it.
	busy *operation
	// failure is why it last failed.
	failure *fault
	stopped bool
	console []byte
}

func (r *resource) location() string { return r.whole.doc.Text("location") }

// withParts returns the resource and its parts.
func (r *resource) withParts() []*resource { return append([]*resource{r}, r.parts...) }

// lookup returns the resource or part with an ID, or nil.
func (s *Server) lookup(i id) *resource {
	if r := s.resources[i.key()]; r != nil {
		return r
	}
	if whole := s.resources[i.parent().key()]; whole != nil {
		return whole.part(i)
	}
	return nil
}

// part returns itself or one of its parts, or nil. So does a nil resource.
func (r *resource) part(i id) *resource {
	if r != nil {
		for _, candidate := range r.withParts() {
			if candidate.id.is(i) {
				return candidate
			}
		}
	}
	return nil
}

// find is lookup with a refusal that names the outermost thing that is missing.
func (s *Server) find(i id) (*resource, error) {
	if r := s.lookup(i); r != nil {
		return r, nil
	}
	switch group, parent := i.group(), i.parent(); {
	case group != "" && s.lookup(group) == nil:
		return nil, refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", group.name())
	case strings.EqualFold(i.kindKey(), roleAssignments):
		return nil, refuse(http.StatusNotFound, "RoleAssignmentNotFound", "There is no role assignment %s.", i.name())
	case parent.is(group):
		return nil, refuse(http.StatusNotFound, "ResourceNotFound", "The resource group %s has no %s.", group.name(), i.name())
	case s.lookup(parent) == nil:
		return nil, refuse(http.StatusNotFound, "ParentResourceNotFound", "There is no %s to hold %s.", parent.name(), i.name())
	default:
		return nil, refuse(http.StatusNotFound, "NotFound", "%s has no %s.", parent.name(), i.name())
	}
}

// below returns the resources and parts within a scope, in the order of their IDs.
func (s *Server) below(scope id) (found []*resource) {
	for _, key := range slices.Sorted(maps.Keys(s.resources)) {
		if id(key).within(scope) {
			found = append(found, s.resources[key].withParts()...)
		}
	}
	return found
}

// all returns the resources or parts of a kind within a scope.
func (s *Server) all(kind string, scope id) []*resource {
	return slices.DeleteFunc(s.below(scope), func(r *resource) bool { return r.kind.name != kind })
}

// view returns a resource as a GET shows it.
func (s *Server) view(r *resource) Object {
	view := r.doc.clone()
	for _, secret := range r.kind.secret {
		view.remove(secret)
	}
	if !r.kind.stateless {
		view.set("properties.provisioningState", r.state)
	}
	if r.kind.etags {
		view["etag"] = r.etag
	}
	for _, part := range r.parts {
		view.remove("properties." + part.kind.collection())
	}
	for _, part := range r.parts {
		view.add("properties."+part.kind.collection(), s.view(part))
	}
	s.addBackReferences(r, view)
	return view
}

func (s *Server) get(r *request) (reply, error) {
	found, err := s.find(r.path)
	if err != nil {
		return reply{}, err
	}
	view := s.view(found)
	if found.kind.name == virtualMachines && strings.EqualFold(r.query.Get("$expand"), "instanceView") {
		view.set("properties.instanceView", instanceView(found))
	}
	return ok(view)
}

// store checks a document against all the rules, and makes it the resource's in place of whatever that had.
func (s *Server) store(i id, doc Object) (*resource, error) {
	kind := s.kinds[i.kindKey()]
	if kind.placement == part {
		return s.storePart(i, kind, doc)
	}
	old := s.lookup(i)
	r, err := s.draft(i, kind, doc, old)
	if err == nil {
		err = s.check(r, old)
	}
	if err != nil {
		return nil, err
	}
	s.resources[i.key()] = r
	s.touch(r)
	if old == nil && kind.made != nil {
		kind.made(s, r)
	}
	return r, nil
}

func (s *Server) touch(r *resource) {
	r.changed, r.etag = time.Now(), `W/"`+guid(s.next())+`"`
}

// draft makes a resource of a document. Its ID keeps the spelling that it and its parents were first given.
func (s *Server) draft(i id, kind *kind, doc Object, old *resource) (*resource, error) {
	r := &resource{kind: kind, doc: doc}
	r.whole = r
	if old != nil {
		r.id, r.life = old.id, old.life
		return r, s.split(r)
	}
	parent := subscription
	if !i.parent().is(subscription) {
		found := s.lookup(i.parent())
		if found == nil {
			_, err := s.find(i)
			return nil, err
		}
		parent = found.id
	}
	r.id, r.life = parent.child(kind.collection(), i.name()), &life{incarnation: rand.Text(), created: time.Now(), state: succeeded}
	if !r.id.is(i) {
		r.id = parent.child("providers/"+kind.name, i.name())
	}
	return r, s.split(r)
}

// split finds a resource's parts, and replaces in each what only Azure may set.
func (s *Server) split(r *resource) error {
	for _, collection := range slices.Sorted(maps.Keys(r.doc.Object("properties"))) {
		kind := s.kinds[strings.ToLower(r.kind.name+"/"+collection)]
		if kind == nil || kind.placement != part {
			continue
		}
		for _, doc := range r.doc.Objects("properties." + collection) {
			i := r.id.child(collection, doc.Text("name"))
			if doc.Text("name") == "" || r.part(i) != nil {
				return invalid("InvalidRequestFormat", "Each of the %s needs a name of its own.", collection)
			}
			r.parts = append(r.parts, &resource{id: i, kind: kind, doc: doc, whole: r, life: r.life})
		}
	}
	for _, each := range r.withParts() {
		each.doc["id"], each.doc["name"], each.doc["type"] = string(each.id), each.id.name(), each.kind.name
		each.doc.setDefault("properties", Object{})
		each.doc.remove("etag")
		each.doc.remove("properties.provisioningState")
		dropBackReferences(each)
	}
	return nil
}

func (s *Server) check(r, old *resource) error {
	for _, each := range r.withParts() {
		if names := each.kind.names; names != nil && !names.MatchString(each.id.name()) {
			return invalid("InvalidResourceName", "The name %q does not match %s.", each.id.name(), names)
		}
		for _, path := range each.kind.required {
			if !each.doc.has(path) {
				return invalid("InvalidRequestFormat", "%s has no %s.", each.id.name(), path)
			}
		}
	}
	for _, check := range []func(*Server, *resource, *resource) error{(*Server).checkParents, (*Server).checkPlace, (*Server).checkTags, (*Server).checkReferences, r.kind.admit} {
		if check == nil {
			continue
		}
		if err := check(s, r, old); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) checkParents(r, _ *resource) error {
	for parent := s.lookup(r.id.parent()); parent != nil; parent = s.lookup(parent.id.parent()) {
		if parent.state == creating || parent.state == deleting && parent.kind.name != groups {
			return conflict(cmp.Or(parent.kind.busy, "Conflict"), "%s is in the state %s.", parent.id.name(), parent.state)
		}
	}
	if group := s.lookup(r.id.group()); group != nil && group.state == deleting {
		return conflict("ResourceGroupBeingDeleted", "The resource group %s is being deleted.", group.id.name())
	}
	return nil
}

// storePart replaces, adds or (with no document) removes a part, by storing the whole again.
func (s *Server) storePart(i id, kind *kind, doc Object) (*resource, error) {
	whole, err := s.find(i.parent())
	if err != nil {
		return nil, err
	}
	next, path := whole.doc.clone(), "properties."+kind.collection()
	next.set(path, slices.DeleteFunc(next.values(path), func(item any) bool { return asObject(item).is("name", i.name()) }))
	if doc != nil {
		doc["name"] = i.name()
		next.add(path, doc)
	}
	whole, err = s.store(whole.id, next)
	return whole.part(i), err
}
