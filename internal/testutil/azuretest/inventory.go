package azuretest

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Inventory describes each resource, part and blob in a line, without what differs between runs that do the same.
func (s *Server) Inventory() (lines []string) {
	s.Settle()
	defer s.lock()()
	for _, r := range s.below(subscription) {
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(string(r.id), string(subscription)), " ", r.state, " ", essence(r)))
		if r.kind.name == containers {
			names, err := s.backend().names(backingOf(r))
			s.must(err)
			for _, name := range names {
				lines = append(lines, fmt.Sprintf("%s/%s blob", strings.TrimPrefix(string(r.id), string(subscription)), name))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func essence(r *resource) Object {
	doc := r.doc.clone()
	for _, path := range slices.Concat(r.kind.secret, []string{"id", "name", "type", osProfile + ".linuxConfiguration.ssh"}) {
		doc.remove(path)
	}
	if doc.is("properties.privateIPAllocationMethod", "Dynamic") {
		doc.remove(privateAddress)
	}
	for _, part := range r.parts {
		doc.remove("properties." + part.kind.collection())
	}
	return doc
}

// Zones gives each machine's zone, which is empty if it has none.
func (s *Server) Zones() map[string]string {
	defer s.lock()()
	zones := map[string]string{}
	for _, machine := range s.all(virtualMachines, subscription) {
		zones[machine.id.name()] = machine.doc.Text("zones")
	}
	return zones
}

func (s *Server) backend() *backend {
	b, err := azurite()
	s.must(err)
	return b
}

// Snapshot returns a function that puts back all resources and blobs as they are once what is under way has ended.
func (s *Server) Snapshot() (restore func()) {
	s.Settle()
	defer s.lock()()
	saved := s.copyOf(s.resources)
	for _, r := range saved {
		if r.kind.name == containers {
			s.must(s.backend().open(backingOf(r)))
		}
	}
	return func() {
		s.Settle()
		defer s.lock()()
		s.resources = s.copyOf(saved)
	}
}

// copyOf shares the documents, which are replaced and never changed. Each container's blobs are copied when it is first used.
func (s *Server) copyOf(resources map[string]*resource) map[string]*resource {
	copies := maps.Clone(resources)
	for key, r := range resources {
		whole := new(*r)
		whole.whole, whole.life, whole.parts = whole, new(*r.life), nil
		for _, part := range r.parts {
			part = new(*part)
			part.whole, part.life = whole, whole.life
			whole.parts = append(whole.parts, part)
		}
		if copies[key] = whole; r.kind.name == containers {
			whole.incarnation = rand.Text()
			s.backend().fork(backingOf(r), backingOf(whole))
		}
	}
	return copies
}

func (b *backend) fork(from, to string) {
	b.made.Store(to, sync.OnceValue(func() error {
		names, err := b.names(from)
		if err == nil {
			_, err = b.call(http.MethodPut, to+"?restype=container", nil, nil)
		}
		for _, name := range names {
			if err == nil {
				_, err = b.call(http.MethodPut, to+"/"+name, http.Header{copySource: {b.url(from + "/" + name)}}, nil)
			}
		}
		return err
	}))
}
