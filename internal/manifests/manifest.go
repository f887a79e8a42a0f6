// Package manifests makes the manifests that clusters have on every platform,
// and reads settings back from them once the user has had a say.
package manifests

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"slipway/internal/document"
)

// Manifest is one object and the file that it goes in.
type Manifest struct {
	Path   string
	Object Object
	// Secret says that only the owner may read the file.
	Secret bool
	// Required says that no cluster can boot without the object.
	Required bool
}

// Object is a pointer to a struct that embeds metav1.TypeMeta.
type Object interface{ GetObjectKind() schema.ObjectKind }

var (
	// meaningfulWhenEmpty lists the fields that stay although they hold nothing.
	meaningfulWhenEmpty = []string{"spec", "spec.replicas", "spec.mastersSchedulable", "spec.externalIP.policy"}
	// verbatim lists the fields whose content is not ours to tidy.
	verbatim = []string{"data", "metadata.labels", "spec.config"}
)

// YAML renders the object as a person would write it: what it is first, and no empty fields.
func (m Manifest) YAML() ([]byte, error) {
	// Kubernetes' converter gives the same, but its first look at OpenShift's types takes twice as long.
	var body map[string]any
	data, err := json.Marshal(m.Object)
	if err := cmp.Or(err, json.Unmarshal(data, &body)); err != nil {
		return nil, err
	}
	prune("", body)
	header := map[string]any{}
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		header[name] = body[name]
		delete(body, name)
	}
	var text bytes.Buffer
	for _, part := range []map[string]any{header, body} {
		lines, err := yaml.Dump(part, yaml.WithLineWidth(-1), yaml.WithQuotePreference(yaml.QuoteDouble))
		if err != nil {
			return nil, err
		}
		text.Write(lines)
	}
	return text.Bytes(), nil
}

// prune removes the fields that Go's zero values leave behind, and reports whether nothing is left of the value.
func prune(path string, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			path := document.Child(path, name)
			if !slices.Contains(verbatim, path) && prune(path, field) && !slices.Contains(meaningfulWhenEmpty, path) {
				delete(value, name)
			}
		}
		return len(value) == 0
	case []any:
		return len(value) == 0
	default:
		return value == nil || reflect.ValueOf(value).IsZero()
	}
}

func typeMeta(version schema.GroupVersion, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: version.String(), Kind: kind}
}

// singleton is the metadata of the one object that a cluster has of each configuration kind.
var singleton = metav1.ObjectMeta{Name: "cluster"}
