package redact

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/vincent-petithory/dataurl"
)

const (
	// A shorter value than these would turn up in logs by chance, and hiding it there would give it away.
	shortestValue, shortestWord = 8, 12
	// longestValue fits in a window's margin even with every byte escaped. Longer ones are known in pieces.
	longestValue = 4 << 10
	// deepest is how far files inside files are followed, and largestFile how much of a compressed one is read.
	deepest, largestFile = 10, 16 << 20
)

// Known holds the values of a cluster's secrets. The zero value is empty and ready for use.
type Known struct {
	values map[string]bool
	// seen spares a second look at a file that is embedded in several others.
	seen map[string]bool
}

// Add records one value, unless it is too short to be told from ordinary text.
func (k *Known) Add(value string) {
	if k.values == nil {
		k.values = map[string]bool{}
	}
	for piece := range slices.Chunk([]byte(strings.TrimSpace(value)), longestValue) {
		isWord := !bytes.ContainsFunc(piece, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(piece) >= shortestWord || len(piece) >= shortestValue && !isWord {
			k.values[string(piece)] = true
		}
	}
}

// Learn records the secrets in a file of any kind, and in the files inside it.
func (k *Known) Learn(data []byte) { k.learnFile(string(data), deepest) }

func (k *Known) learnFile(text string, depth int) {
	if k.seen == nil {
		k.seen = map[string]bool{}
	}
	if depth == 0 || k.seen[text] {
		return
	}
	k.seen[text] = true
	if mayBeDocument(text) {
		documents, isJSON, _ := parse([]byte(text)) // What does not parse is still text.
		visitor(func(field, text string, level secrecy) string {
			k.learnField(field, text, level, depth-1)
			return text
		}).walk("", documents, open)
		if isJSON {
			return
		}
	}
	k.learnPatterns(text)
}

// publicField matches the parts of Secrets that logs are full of.
var publicField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\.crt|\.pub|region|resource_?(prefix|group)|^(user(name)?|host(name)?|server|endpoint|url|name(space)?|compression|hash))$`)
})

func (k *Known) learnField(field, text string, level secrecy, depth int) {
	inner, isEncoded := decode(text)
	if level == secret && !publicField().MatchString(field) && !reference().MatchString(text) {
		// A private file is a secret as a whole only if it is one word.
		if field != "source" {
			k.addWithLines(text)
			k.addWithLines(inner)
		} else if isEncoded && len(strings.Fields(inner)) == 1 {
			k.Add(inner)
		}
		if _, password, ok := strings.Cut(inner, ":"); ok && field == "auth" {
			k.Add(password)
		}
		if token, ok := strings.CutPrefix(text, "Bearer "); ok {
			k.Add(token)
		}
	}
	if isEncoded && utf8.ValidString(inner) {
		text = inner
	}
	k.learnFile(text, depth)
}

var (
	certificate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----`)
	})
	opaqueLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\w[\w+/.:$-]{15,}[\w+/=]=?\r?$|^[+/][\w+/=]{40,}`)
	})
)

// addWithLines also records the lines that look like keys, since a log puts a prefix between them.
func (k *Known) addWithLines(value string) {
	value = certificate().ReplaceAllString(value, "")
	k.Add(value)
	for _, line := range opaqueLine().FindAllString(value, -1) {
		k.Add(line)
	}
}

var patternsOnly = sync.OnceValue(func() *Redactor { return New(Known{}) })

func (k *Known) learnPatterns(text string) {
	for _, s := range patternsOnly().index.find([]byte(text)) {
		// The text of a data URL is a file, and has been looked into as one.
		if s.start == 0 || text[s.start-1] != ',' {
			k.addWithLines(text[s.start:s.end])
		}
	}
	for _, s := range urlPasswords([]byte(text)) {
		k.Add(text[s.start:s.end])
		if plain, err := url.PathUnescape(text[s.start:s.end]); err == nil {
			k.Add(plain)
		}
	}
}

// decode undoes a data URL or base64, and any gzip inside.
func decode(text string) (string, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	if strings.HasPrefix(text, "data:") {
		var file *dataurl.DataURL
		if file, err = dataurl.DecodeString(text); err == nil {
			data = file.Data
		}
	}
	if err != nil {
		return "", false
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(io.LimitReader(unzipped, largestFile)) // Part of a file still has secrets.
	}
	return string(data), true
}
