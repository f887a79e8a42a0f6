package redact

import (
	"bytes"
	"encoding/hex"
	"sort"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// escaping is a way to write some characters as sequences that begin with a lead.
type escaping struct {
	lead byte
	// decode appends what the sequence at the start of text stands for. Its size is zero if it is none.
	decode func(out, text []byte) (_ []byte, size int)
}

var (
	backslashes = escaping{'\\', decodeBackslash}
	percents    = escaping{'%', decodePercent}
)

// find looks inside each line that has escapes.
func (e escaping) find(text []byte, inside func([]byte) []span) (spans []span) {
	var line unescaped
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], e.lead)
		if i < 0 {
			return spans
		}
		start := at + bytes.LastIndexByte(text[at:at+i], '\n') + 1
		at = lineEnd(text, at+i)
		if line.undo(e, text[start:at]); len(line.marks) == 0 {
			continue
		}
		for _, s := range inside(line.text) {
			spans = append(spans, span{start + line.origin(s.start), start + line.origin(s.end)})
		}
	}
}

// unescaped is a text with its escapes undone, and the way back.
type unescaped struct {
	text []byte
	// marks hold the place after each escape.
	marks []mark
}

type mark struct{ here, origin int }

func (u *unescaped) undo(e escaping, escaped []byte) {
	u.text, u.marks = u.text[:0], u.marks[:0]
	for at := 0; ; {
		plain, _, found := bytes.Cut(escaped[at:], []byte{e.lead})
		if u.text, at = append(u.text, plain...), at+len(plain); !found {
			return
		}
		var size int
		if u.text, size = e.decode(u.text, escaped[at:]); size == 0 {
			u.text, at = append(u.text, e.lead), at+1
			continue
		}
		at += size
		u.marks = append(u.marks, mark{len(u.text), at})
	}
}

// origin gives the place in the escaped text of one in the unescaped.
func (u *unescaped) origin(place int) int {
	i := sort.Search(len(u.marks), func(i int) bool { return u.marks[i].here > place })
	if i == 0 {
		return place
	}
	return u.marks[i-1].origin + place - u.marks[i-1].here
}

func decodePercent(out, text []byte) ([]byte, int) {
	const size = len("%00")
	if len(text) >= size {
		if longer, err := hex.AppendDecode(out, text[1:size]); err == nil {
			return longer, size
		}
	}
	return out, 0
}

// decodeBackslash reads the escapes of JSON and of Go.
func decodeBackslash(out, text []byte) ([]byte, int) {
	if len(text) > 1 && bytes.IndexByte([]byte(`"'/\`), text[1]) >= 0 {
		return append(out, text[1]), 2
	}
	const pair = len(`\ud83d\ude00`)
	head := string(text[:min(len(text), pair)])
	if len(head) == pair && head[1] == 'u' && head[6:8] == `\u` {
		high, _ := strconv.ParseUint(head[2:6], 16, 16) // A failure gives zero, which is no half of a pair.
		low, _ := strconv.ParseUint(head[8:], 16, 16)
		if r := utf16.DecodeRune(rune(high), rune(low)); r != utf8.RuneError {
			return utf8.AppendRune(out, r), pair
		}
	}
	r, multibyte, tail, err := strconv.UnquoteChar(head, 0)
	switch {
	case err != nil:
		return out, 0
	case multibyte:
		return utf8.AppendRune(out, r), len(head) - len(tail)
	default:
		return append(out, byte(r)), len(head) - len(tail)
	}
}
