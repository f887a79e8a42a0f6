package azuretest

import (
	"fmt"
	"slices"
	"strings"
)

// Inventory describes each resource, part and blob in a line, without what differs between runs that do the same.
func (s *Server) Inventory() (lines []string) {
	s.Settle()
	defer s.lock()()
	for _, r := range s.below(subscription) {
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(string(r.id), string(subscription)), " ", r.state, " ", essence(r)))
		if r.kind.name == containers {
			b, err := azurite()
			s.must(err)
			names, err := b.names(backingOf(r))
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
