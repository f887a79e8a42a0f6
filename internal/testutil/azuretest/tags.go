package azuretest

import (
	"net/http"
	"strings"
	"unicode/utf8"
)

// tagKey returns a tag's name as a set of tags spells it.
func tagKey(tags Object, name string) (string, bool) {
	for key := range tags {
		if strings.EqualFold(key, name) {
			return key, true
		}
	}
	return name, false
}

func (s *Server) checkTags(r, _ *resource) error {
	tags, longestName := r.doc.Object("tags"), 512
	if r.kind.name == storageAccounts {
		longestName = 128
	}
	if len(tags) > r.kind.maxTags {
		return invalid("TooManyTags", "%s may have %d tags, not %d.", r.id.name(), r.kind.maxTags, len(tags))
	}
	for name, value := range tags {
		text, isText := value.(string)
		switch {
		case name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsAny(name, `<>%&\?/`):
			return invalid("InvalidTagNameCharacters", "%q cannot be the name of a tag.", name)
		case !isText || utf8.RuneCountInString(text) > 256:
			return invalid("InvalidTagValueLength", "The value of the tag %s must be text of at most 256 characters.", name)
		}
	}
	return nil
}

func (s *Server) getTags(r *request) (reply, error) {
	tagged, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	tags := Object{}
	tags.Merge(tagged.doc.Object("tags"))
	return ok(Object{"id": r.path, "name": "default", "type": "Microsoft.Resources/tags", "properties": Object{"tags": tags}})
}

// changeTags changes a resource's tags and nothing else.
func (s *Server) changeTags(r *request) (reply, error) {
	tagged, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	if !tagged.kind.tracked() {
		return reply{}, refuse(http.StatusMethodNotAllowed, "MethodNotAllowed", "%s cannot have tags.", tagged.kind.name)
	}
	doc, tags := tagged.doc.clone(), Object{}
	if r.Method == http.MethodPatch && !r.body.is("operation", "Replace") {
		tags.Merge(doc.Object("tags"))
	}
	for name, value := range r.body.Object("properties.tags") {
		switch key, _ := tagKey(tags, name); {
		case !r.body.is("operation", "Delete"):
			tags[key] = value
		case value == "" || value == tags[key]:
			delete(tags, key)
		}
	}
	if doc["tags"] = tags; len(tags) == 0 {
		doc.remove("tags")
	}
	if _, err := s.store(tagged.id, doc); err != nil {
		return reply{}, err
	}
	return s.getTags(r)
}
