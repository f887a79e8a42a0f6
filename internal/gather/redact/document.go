package redact

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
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
// YAML keeps its form unless a field is hidden. Anything else is treated as text.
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
		if inner, _, changed, err := r.restructure([]byte(text), depth-1); err == nil && changed {
			text = string(inner)
		}
	}
	return r.String(text)
}

func mayBeDocument(text string) bool {
	return strings.HasPrefix(text, "{") || strings.Contains(text, ":") && strings.Contains(text, "\n")
}

var errNoStructure = errors.New("this is plain text")

// parse reads one JSON document or any number of YAML ones, each an object or a list.
func parse(data []byte) (documents []any, isJSON bool, err error) {
	var whole any
	if json.Unmarshal(data, &whole) == nil {
		return []any{whole}, true, nil
	}
	for decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, false, nil
		} else if err != nil {
			return nil, false, err
		}
		switch document.(type) {
		case nil:
		case map[string]any, []any:
			documents = append(documents, document)
		default:
			return nil, false, errNoStructure
		}
	}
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

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
