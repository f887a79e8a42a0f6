// Package redact takes secrets out of logs and documents. It knows them in three
// ways: by their place in a document, by their look, and by their value.
//
// Values and looks are sought in the text as it stands, and again in what it
// becomes when escapes or base64 are undone, so no encoder's habits matter.
package redact

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
)

// Hidden stands for a secret.
const Hidden = "(hidden)"

const (
	// reach is the most text that one pattern looks at. A longer word is hidden unread.
	reach = 16 << 10
	// margin is how much a window shares with its neighbour on each side.
	margin = 2 * reach
	// stride is how much new text each window takes in.
	stride = 512 << 10
	// layers is how many encodings, one inside another, are seen through.
	layers = 4
)

// Redactor is safe for concurrent use.
type Redactor struct{ index *index }

// New makes a Redactor that also hides the known values.
func New(known Known) *Redactor {
	index := newIndex()
	for _, p := range patterns() {
		index.add(p.anchor, p.match)
	}
	addGzip(index)
	for value := range known.values {
		addValue(index, value)
	}
	return &Redactor{index}
}

// String redacts a short text.
func (r *Redactor) String(text string) string {
	spans := r.find([]byte(text), layers)
	if len(spans) == 0 {
		return text
	}
	var out bytes.Buffer
	_, _ = emit(&out, []byte(text), spans, 0, len(text)) // A buffer takes everything.
	return out.String()
}

// Copy redacts a stream of any length in constant memory. If reading fails, it
// writes the lines that it has, but not an unfinished one, which may end in half a secret.
func (r *Redactor) Copy(dst io.Writer, src io.Reader) error {
	var window bytes.Buffer
	for done := 0; ; {
		n, readErr := window.ReadFrom(io.LimitReader(src, stride))
		text, last := window.Bytes(), n < stride || readErr != nil
		until := len(text)
		if readErr != nil {
			until = bytes.LastIndexByte(text, '\n') + 1
		} else if !last {
			until -= margin
		}
		var err error
		if done, err = emit(dst, text, r.find(text, layers), done, until); err != nil || last {
			return errors.Join(readErr, err)
		}
		done -= len(window.Next(until - margin))
	}
}

// span is where a secret lies in a text.
type span struct{ start, end int }

// emit writes text[from:until] with the spans hidden. It returns how far it got, which is further if a span runs on.
func emit(dst io.Writer, text []byte, spans []span, from, until int) (int, error) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	hiding := false
	for _, s := range spans {
		if s.start >= until {
			break
		}
		if s.end <= from {
			continue
		}
		// A span that began earlier has its mark, even if that was in the last window.
		if s.start > from || s.start == from && !hiding {
			if _, err := dst.Write(slices.Concat(text[from:s.start], []byte(Hidden))); err != nil {
				return 0, err
			}
		}
		from, hiding = s.end, true
	}
	until = max(from, until)
	_, err := dst.Write(text[from:until])
	return until, err
}

// find returns the secrets in a text, in any order, looking through so many encodings.
func (r *Redactor) find(text []byte, depth int) []span {
	spans := slices.Concat(r.index.find(text), passwordHashes(text), urlPasswords(text), longWords(text))
	if depth == 0 {
		return spans
	}
	inside := func(decoded []byte) []span { return r.find(decoded, depth-1) }
	return slices.Concat(spans, backslashes.find(text, inside), percents.find(text, inside), findInBase64(text, inside))
}
