package redact

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretName matches fields, variables and flags whose own text is a secret. One such as secretName only refers to one.
var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^auth|pass(word|wd|phrase)(_?hash)?|secret|token|credentials?|(secret|access|private|api|account)[_-]?key|key-?data)$`)
})

// secrecy says how much of a value is secret.
type secrecy int

const (
	// open values hold secrets only where a name or a pattern says so.
	open secrecy = iota
	// embedded values are files. They are never shown, but may well be common text.
	embedded
	// secret values are secret throughout.
	secret
)

// secrecyOf judges an object's field. The object is itself in the field parent, or in a list there.
func secrecyOf(parent string, object map[string]any, field string) secrecy {
	name, _ := object["name"].(string)
	_, isObject := object[field].(map[string]any)
	_, isList := object[field].([]any)
	switch {
	case field == "stringData", field == "data" && isSecret(object):
		return secret
	case field == "value" && (parent == "httpHeaders" || secretName().MatchString(name)):
		return secret
	case field == "value" && parent == "envs": // A runtime has resolved these from Secrets.
		return embedded
	case slices.Contains([]string{"contents", "append", "inline", "keyFile", "binaryData"}, field) && parent != "properties":
		if isPrivateFile(object) || field == "keyFile" && isObject {
			return secret
		}
		return embedded
	case field == "tokens" && isObject, !isObject && !isList && secretName().MatchString(field):
		return secret
	default:
		return open
	}
}

// isSecret also knows one in the API's lists, whose items have no kind.
func isSecret(object map[string]any) bool {
	kind, _ := object["kind"].(string)
	return strings.EqualFold(kind, "Secret") || kind == "" && object["metadata"] != nil && object["type"] != nil
}

func isPrivateFile(file map[string]any) bool {
	const othersRead = 0o044
	number, _ := file["mode"].(json.Number)
	mode, err := number.Int64()
	return err == nil && mode&othersRead == 0
}

// visitor is given each text in a document, with the name of its field. It returns the text's replacement.
type visitor func(field, text string, level secrecy) string

// walk visits the texts under a field, and changes the value in place.
func (visit visitor) walk(field string, value any, level secrecy) any {
	switch value := value.(type) {
	case map[string]any:
		for name, part := range value {
			value[name] = visit.walk(name, part, max(level, secrecyOf(field, value, name)))
		}
	case []any:
		afterFlag := open
		for i, item := range value {
			value[i] = visit.walk(field, item, max(level, afterFlag))
			afterFlag = open
			if text, _ := item.(string); strings.HasPrefix(text, "--") && !strings.Contains(text, "=") && secretName().MatchString(text) {
				afterFlag = secret
			}
		}
	case string:
		if name, text, ok := strings.Cut(value, "="); ok && strings.EqualFold(field, "env") {
			return name + "=" + visit(name, text, max(level, embedded))
		}
		return visit(field, value, level)
	case json.Number:
		if level == secret {
			return visit(field, value.String(), level)
		}
	}
	return value
}
