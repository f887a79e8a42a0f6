package merge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// Hidden stands for a secret.
const Hidden = "(hidden)"

const secretWords = `password|passphrase|passwd|token|secret|credential|authorization`

var (
	// secretName matches fields whose own text is a secret. What they refer to by
	// name, as credentialsSecret.name does, is not.
	secretName = regexp.MustCompile(`(?i)` + secretWords + `|(key|key-?data|auth|kubeconfig|userdata)$`)

	// secretText matches text that is hidden whole: a private key, plain or in
	// base64, or an embedded file.
	secretText = regexp.MustCompile(`(?i)PRIVATE KEY|LS0tLS1CRUdJT|(^|["' ])data:\S*,`)
	// secretSetting matches a setting inside text, such as an embedded config file,
	// with any indented lines that follow the start of a YAML block.
	secretSetting = regexp.MustCompile(`(?i)((?:` + secretWords + `|key|auth)[\w.-]*\\?["']?[ \t]*[:=][ \t]*)(?:[|>].*(?:\n(?:[ \t].*)?)*|\S.*)`)
	// urlPassword runs to the last @, because people leave @ and / unescaped in passwords.
	urlPassword = regexp.MustCompile(`(://[^\s:/]*:)\S*@`)
	// urlToken matches a user name without a password, which is how tokens are passed.
	urlToken = regexp.MustCompile(`(://)[^\s:/@]+@`)
	urlQuery = regexp.MustCompile(`(://[^\s?]*\?)[^\s"']+`)
)

var (
	// secretParts hold secrets at any depth: Ignition's file and unit contents, disk
	// keys, and the entries of a pull secret.
	secretParts = []string{"contents", "append", "inline", "keyFile", "auths"}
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
			name == "value" && slices.Contains(secretValueLists, f.name),
	}
}

// plainKey is looser than document.Printable, so that long annotation names show.
var plainKey = regexp.MustCompile(`^[\pL\pN_.-]+/[\pL\pN_.-]{1,63}$`)

func showKey(name string) string {
	if plainKey.MatchString(name) {
		return name
	}
	return document.Printable(name)
}

func (f field) maskName(name string) string {
	if f.hidden {
		return Hidden
	}
	return strings.Trim(quote(maskText(name)), `"`)
}

// hides reports whether a scalar in this field is a secret. No switch is one.
func (f field) hides(scalar *yaml.Node) bool {
	switch document.Value(scalar).(type) {
	case nil, bool:
		return false
	default:
		return f.hidden || secretName.MatchString(f.name) || secretText.MatchString(scalar.Value)
	}
}

// maskText hides the secrets within text.
func maskText(text string) string {
	text = urlPassword.ReplaceAllString(text, "${1}"+Hidden+"@")
	text = urlToken.ReplaceAllString(text, "${1}"+Hidden+"@")
	text = urlQuery.ReplaceAllString(text, "${1}"+Hidden)
	return secretSetting.ReplaceAllString(text, "${1}"+Hidden)
}
