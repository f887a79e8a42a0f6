package azuretest

import (
	"path"
	"slices"
	"strings"
)

const nameServer = "ns1-01.azure-dns.com."

func (s *Server) admitZone(r, _ *resource) error {
	if r.doc.setDefault("properties.zoneType", "Public"); r.doc.is("properties.zoneType", "Public") {
		r.doc.set("properties.nameServers", []any{nameServer})
	}
	return nil
}

// addApex gives a new zone the records that it cannot be without.
func (s *Server) addApex(zone *resource) {
	records := map[string]Object{"SOA": {"ttl": 3600, "soaRecord": Object{"host": "azureprivatedns.net"}}}
	if zone.kind.name == publicZones {
		records = map[string]Object{
			"SOA": {"TTL": 3600, "SOARecord": Object{"host": nameServer}},
			"NS":  {"TTL": 172800, "NSRecords": []any{Object{"nsdname": nameServer}}},
		}
	}
	for kind, properties := range records {
		s.imply(zone.id.child(kind, "@"), Object{"properties": properties})
	}
}

// imply stores a resource that comes with another.
func (s *Server) imply(i id, doc Object) {
	if _, err := s.store(i, doc.clone()); err != nil {
		s.tb.Errorf("azuretest cannot make %s: %v", i, err)
	}
}

func isRecord(r *resource) bool {
	zones := path.Dir(r.kind.name)
	return r.kind.placement == untracked && (zones == publicZones || zones == privateZones)
}

func (s *Server) admitRecord(r, _ *resource) error {
	zone, name, kind := r.id.parent(), r.id.name(), r.kind.collection()
	if !r.doc.has("properties.TTL") && !r.doc.has("properties.ttl") {
		return invalid("BadRequest", "The record set %s has no time to live.", name)
	}
	if kind == "CNAME" && name == "@" {
		return invalid("BadRequest", "A zone's apex cannot be a CNAME.")
	}
	for _, other := range s.below(zone) {
		if isRecord(other) && other.doc.is("name", name) && other.kind != r.kind && slices.Contains([]string{kind, other.kind.collection()}, "CNAME") {
			return conflict("Conflict", "%s cannot have both a CNAME and other records.", name)
		}
	}
	r.doc.set("properties.fqdn", strings.TrimPrefix(name+"."+zone.name()+".", "@."))
	return nil
}

func (s *Server) listRecords(r *request) (reply, error) {
	zone, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	suffix := strings.ToLower(r.query.Get("$recordsetnamesuffix"))
	var items []Object
	for _, record := range s.below(zone.id) {
		// As documented, the name must end in a dot and the suffix.
		if isRecord(record) && (suffix == "" || strings.HasSuffix(record.id.key(), "."+suffix)) {
			items = append(items, s.view(record))
		}
	}
	return s.shuffled(r, items)
}

// admitZoneLink lets a network see only one zone of each name, and that only once.
func (s *Server) admitZoneLink(r, _ *resource) error {
	for _, other := range s.referrers(id(r.doc.Text("properties.virtualNetwork.id"))) {
		if other.from == zoneLinks && other.id != r.id && strings.EqualFold(other.id.parent().name(), r.id.parent().name()) {
			return conflict("Conflict", "The network is already linked to a zone named %s, by %s.", r.id.parent().name(), other.id)
		}
	}
	r.doc.set("properties.virtualNetworkLinkState", "Completed")
	return nil
}
