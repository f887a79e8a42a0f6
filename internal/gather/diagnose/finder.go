package diagnose

import (
	"encoding/binary"
	"iter"
)

const (
	gramSize = 8
	stride   = 4
	// minPhrase is the least length at which a phrase must contain a gram that the finder looks at.
	minPhrase = gramSize + stride - 1
	slotBits  = 15
)

// finder looks for many phrases at once, at a cost that hardly depends on how many.
// It hashes eight bytes at every fourth position of a text, and compares further
// only if some phrase has the like at one of its first four positions.
type finder struct {
	phrases []string
	// slots holds, by hash, an index into candidates. Index 0 has none.
	slots      [1 << slotBits]uint16
	candidates [][]candidate
}

type candidate struct{ phrase, offset int }

func newFinder(phrases []string) *finder {
	f := &finder{phrases: phrases, candidates: [][]candidate{nil}}
	for i, phrase := range phrases {
		for offset := range stride {
			slot := &f.slots[hashGram([]byte(phrase[offset:minPhrase]))]
			if *slot == 0 {
				*slot = uint16(len(f.candidates))
				f.candidates = append(f.candidates, nil)
			}
			f.candidates[*slot] = append(f.candidates[*slot], candidate{i, offset})
		}
	}
	return f
}

func hashGram(text []byte) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return binary.LittleEndian.Uint64(text) * goldenRatio >> (64 - slotBits)
}

// all yields where each occurrence starts, and its phrase's index. Only occurrences that overlap can be out of order.
func (f *finder) all(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := f.skip(text, 0); at+gramSize <= len(text); at = f.skip(text, at+stride) {
			for _, c := range f.candidates[f.slots[hashGram(text[at:])]] {
				phrase, start := f.phrases[c.phrase], at-c.offset
				if end := start + len(phrase); start >= 0 && end <= len(text) && string(text[start:end]) == phrase && !yield(start, c.phrase) {
					return
				}
			}
		}
	}
}

// skip goes on to the next position that has candidates. Most of the time is spent here.
func (f *finder) skip(text []byte, at int) int {
	for at+gramSize <= len(text) && f.slots[hashGram(text[at:at+gramSize])] == 0 {
		at += stride
	}
	return at
}
