package merge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// Hidden stands for a secret.
const Hidden = "(hidden)"

const secretWords = `password|passphrase|passwd|token|secret|credential|authorization`

var (
	// secretName matches fields whose own text is a secret. What they refer to by
	// name, as credentialsSecret.name does, is not.
	secretName = pattern(`(?i)` + secretWords + `|(key|key-?data|auth|kubeconfig|userdata)$`)
	// secretText matches text that is hidden whole: a private key, plain or in
	// base64, or an embedded file.
	secretText = pattern(`PRIVATE KEY|LS0tLS1CRUdJT|(^|["' ])data:\S*,`)
	// qualifiedKey matches labels and annotations, which may be too long for document.Printable.
	qualifiedKey = pattern(`^[\w.-]+/[\w.-]{1,63}$`)
)

// secretsInText are applied in order. Each hides what lies between its two groups.
var secretsInText = []func() *regexp.Regexp{
	// A URL's password runs to the last @, because people leave @ and / unescaped.
	pattern(`(://[^\s:/]*:)\S*(@)`),
	// A user name without a password is how tokens are passed.
	pattern(`(://)[^\s:/@]+(@)`),
	// A query may hold a signature.
	pattern(`(://[^\s?]*\?)[^\s"']+()`),
	pattern(`(\b(?:Bearer|Basic) )[^\s"']+()`),
	// A setting in an embedded config file: a YAML block, or the rest of the line.
	pattern(`(?i)((?:` + secretWords + `|key|auth)[\w.-]*\\?["']?[ \t]*[:=][ \t]*)(?:[|>].*(?:\n+[ \t].*)*|(?:\n[ \t]+)?\S.*)()`),
}

// pattern compiles on first use, since few commands show a value.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// secretParts hold secrets at any depth: Ignition's file and unit contents, disk
	// keys, the entries of a pull secret and a ConfigMap's binary files.
	secretParts = []string{"contents", "append", "inline", "keyFile", "auths", "binaryData"}
	// secretValueLists hold name and value pairs, of which the values are secret.
	secretValueLists = []string{"httpHeaders", "env"}
	// publicParts are all that may be shown of a Secret. Its annotations may hold a copy of it.
	publicParts = []string{"apiVersion", "kind", "type", "metadata", "name", "namespace", "labels"}
)

// field is a place in a document, with what that place implies about secrecy.
type field struct {
	path string
	// name is the last mapping key on the path.
	name string
	// inSecret is true on the way from a Secret down to its name and labels.
	inSecret bool
	hidden   bool
}

// part returns the field for one part of a collection, given all its versions.
func (f field) part(name string, versions ...collection) field {
	if list := versions[0]; list.isList() {
		f.path += fmt.Sprintf("[%s=%s]", list.key, f.maskName(name))
		return f
	}
	isSecret := slices.ContainsFunc(versions, func(c collection) bool {
		kind := c.parts["kind"].Value
		return kind != nil && strings.EqualFold(kind.Value, "Secret")
	})
	inSecret := isSecret || f.inSecret
	return field{
		path:     document.Child(f.path, showKey(name)),
		name:     name,
		inSecret: isSecret && name == "metadata",
		hidden: f.hidden || slices.Contains(secretParts, name) ||
			inSecret && !slices.Contains(publicParts, name) ||
			name == "value" && (slices.Contains(secretValueLists, f.name) || secretName().MatchString(f.name)),
	}
}

func showKey(name string) string {
	if qualifiedKey().MatchString(name) {
		return name
	}
	return document.Printable(name)
}

func (f field) maskName(name string) string {
	if f.hidden {
		return Hidden
	}
	return strings.Trim(jsonText(maskText(name)), `"`)
}

// hides reports whether a scalar in this field is a secret. No switch is one.
func (f field) hides(scalar *yaml.Node) bool {
	switch document.Value(scalar).(type) {
	case nil, bool:
		return false
	default:
		return f.hidden || secretName().MatchString(f.name) || secretText().MatchString(scalar.Value)
	}
}

// maskText hides the secrets within text.
func maskText(text string) string {
	for _, secret := range secretsInText {
		text = secret().ReplaceAllString(text, "${1}"+Hidden+"${2}")
	}
	return text
}
