package redact

import "encoding/binary"

// A matcher says whether the anchor found at text[at:] belongs to a secret, and where that lies.
type matcher func(text []byte, at int) (span, bool)

const (
	anchorSize = 4
	filterBits = 20
)

// index finds any number of anchors in one pass, whatever their case.
type index struct {
	// filter has a bit for the hash of each anchor. It spares nearly every position the map.
	filter   [1 << filterBits / 64]uint64
	matchers map[uint32][]matcher
}

func newIndex() *index { return &index{matchers: map[uint32][]matcher{}} }

// add has match called wherever the first bytes of anchor occur.
func (x *index) add(anchor string, match matcher) {
	key := keyOf([]byte(anchor))
	word, bit := slot(key)
	x.filter[word] |= bit
	x.matchers[key] = append(x.matchers[key], match)
}

func (x *index) find(text []byte) (spans []span) {
	for at := 0; at+anchorSize <= len(text); at++ {
		key := keyOf(text[at:])
		if word, bit := slot(key); x.filter[word]&bit == 0 {
			continue
		}
		anchor := at
		for _, match := range x.matchers[key] {
			if s, ok := match(text, anchor); ok {
				// Deep inside a long secret there is nothing more to hide, and each anchor there would read it all again.
				spans, at = append(spans, s), max(at, s.end-longestValue)
			}
		}
	}
	return spans
}

func keyOf(text []byte) uint32 {
	const lowerCase = 0x20202020
	return binary.LittleEndian.Uint32(text) | lowerCase
}

func slot(key uint32) (word uint32, bit uint64) {
	const goldenRatio = 0x9e3779b1
	hash := key * goldenRatio >> (32 - filterBits)
	return hash / 64, 1 << (hash % 64)
}

// literal matches one exact text.
func literal(want string) matcher {
	return func(text []byte, at int) (span, bool) {
		end := at + len(want)
		return span{at, end}, end <= len(text) && string(text[at:end]) == want
	}
}
