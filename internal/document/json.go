package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"unicode/utf8"
)

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// jsonEscape takes a surrogate pair as one escape.
	jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)
)

// PortableJSON writes out the escapes that JSON has and Kubernetes' YAML reader
// refuses: \/ and surrogate pairs such as \ud83d\ude00. Spaces after the string keep
// what follows in its column. Anything but JSON is returned as it is.
func PortableJSON(data []byte) []byte {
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
