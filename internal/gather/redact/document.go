package redact

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// ErrOpaque is for a file whose secrets cannot be told from the rest.
var ErrOpaque = errors.New("it was left out, since it may hold secrets and is not valid YAML, JSON or plain text")

// mayHoldSecrets matches text that is safe only once its structure is known.
var mayHoldSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\x00|kind"?\s*:\s*["']?Secret\b|\b(stringData|binaryData|contents|envs?)"?\s*:`)
})

// Document redacts a file that may be JSON or YAML. JSON stays valid, and is indented.
// YAML keeps its form unless it may hold a secret. Anything else is treated as text.
func (r *Redactor) Document(data []byte) ([]byte, error) {
	out, isJSON, _, err := r.restructure(data, layers)
	switch {
	case err != nil && mayHoldSecrets().Match(data):
		return nil, ErrOpaque
	case isJSON:
		return out, nil
	default:
		// YAML has comments too.
		return []byte(r.String(string(out))), nil
	}
}

// restructure hides fields. It returns data itself if it cannot parse it, or if it is YAML with nothing to hide.
func (r *Redactor) restructure(data []byte, depth int) (out []byte, isJSON, changed bool, err error) {
	documents, isJSON, err := parse(data)
	if err != nil {
		return data, false, false, err
	}
	hide := visitor(func(_, text string, level secrecy) string {
		shown := r.show(text, level, depth)
		changed = changed || shown != text
		return shown
	})
	// What a parser passes over, such as a Secret in a comment, is dropped by writing the documents anew.
	changed = !isJSON && mayHoldSecrets().Match(data)
	for i, document := range documents {
		documents[i] = hide.walk("", document, open)
	}
	switch {
	case isJSON:
		out, err = r.formatJSON(documents[0])
	case changed:
		out, err = formatYAML(documents)
	default:
		out = data
	}
	return out, isJSON, changed, err
}

// show gives what may be seen of a field's text, which may be a document itself.
func (r *Redactor) show(text string, level secrecy, depth int) string {
	if level != open && text != "" {
		return Hidden
	}
	if depth > 0 && mayBeDocument(text) {
		if inner, _, changed, err := r.restructure([]byte(text), depth-1); err != nil && mayHoldSecrets().MatchString(text) {
			return Hidden
		} else if changed {
			text = string(inner)
		}
	}
	return r.String(text)
}

func mayBeDocument(text string) bool {
	return strings.HasPrefix(text, "{") || strings.Contains(text, ":") && strings.Contains(text, "\n")
}

var errNoStructure = errors.New("this is plain text")

// parse reads one JSON document or any number of YAML ones.
func parse(data []byte) (documents []any, isJSON bool, err error) {
	if json.Valid(data) {
		return []any{decodeJSON(data)}, true, nil
	}
	for decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
		var text json.RawMessage
		if err := decoder.Decode(&text); errors.Is(err, io.EOF) {
			return documents, false, nil
		} else if err != nil {
			return nil, false, err
		}
		if document := decodeJSON(text); isProse(document) {
			return nil, false, errNoStructure
		} else if document != nil {
			documents = append(documents, document)
		}
	}
}

// decodeJSON takes what is valid or empty, and keeps every digit of its numbers.
func decodeJSON(text []byte) (document any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&document)
	return document
}

// isProse reports whether a document is YAML only by chance, as the lines of a log can be.
func isProse(document any) bool {
	if fields, ok := document.(map[string]any); ok {
		return slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return strings.Contains(name, " ") })
	}
	_, isText := document.(string)
	return isText
}

func (r *Redactor) formatJSON(document any) ([]byte, error) {
	r.hideNames(document)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(document)
	return out.Bytes(), err
}

// hideNames redacts the names of fields, which a walk passes by.
func (r *Redactor) hideNames(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			r.hideNames(item)
		}
	case map[string]any:
		for name, part := range value {
			r.hideNames(part)
			if shown := r.String(name); shown != name {
				delete(value, name)
				value[Hidden] = part
			}
		}
	}
}

func formatYAML(documents []any) ([]byte, error) {
	texts := make([][]byte, len(documents))
	for i, document := range documents {
		var err error
		if texts[i], err = yaml.Marshal(document); err != nil {
			return nil, err
		}
	}
	return bytes.Join(texts, []byte("---\n")), nil
}
