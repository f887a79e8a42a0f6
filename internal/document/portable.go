package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// jsonEscape takes a surrogate pair as one escape.
	jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)
)

// Portable returns a file in a form that Kubernetes' YAML reader takes whole: in UTF-8
// without a byte-order mark and, if it is JSON, without the escapes that YAML lacks.
func Portable(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Its decoders never fail.
	return withoutJSONEscapes(text)
}

// withoutJSONEscapes writes out \/ and surrogate pairs such as \ud83d\ude00. Spaces after
// the string keep what follows in its column. Anything but JSON is returned as it is.
func withoutJSONEscapes(data []byte) []byte {
	holds := func(escape string) bool { return bytes.Contains(data, []byte(escape)) }
	if !slices.ContainsFunc([]string{`\/`, `\ud`, `\uD`}, holds) || !json.Valid(data) {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		plain := jsonEscape.ReplaceAllFunc(quoted, writeOut)
		return append(plain, bytes.Repeat([]byte(" "), utf8.RuneCount(quoted)-utf8.RuneCount(plain))...)
	})
}

func writeOut(escape []byte) []byte {
	var character string
	portable := len(escape) == 2 && escape[1] != '/'
	if portable || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
		return escape
	}
	return []byte(character)
}
