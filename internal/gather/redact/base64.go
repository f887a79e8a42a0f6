package redact

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
)

const (
	// shortestRun is the least base64 that can hold a known value.
	shortestRun = (shortestValue*8 + 5) / 6
	// fragmentSize is small enough that a line of wrapped base64 holds whole fragments.
	fragmentSize = 16
	// narrowestWrap is less than the widths at which programs wrap base64.
	narrowestWrap = 60
)

// inBase64 covers both the standard alphabet and the one for URLs.
func inBase64(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '/' <= c && c <= '9' || c == '+' || c == '-' || c == '_'
}

// runAround widens a place to all the base64 that touches it, looking no further than limit each way.
func runAround(text []byte, at, limit int) span {
	run := span{at, at}
	for run.start > max(0, at-limit) && inBase64(text[run.start-1]) {
		run.start--
	}
	for run.end < min(len(text), at+limit) && inBase64(text[run.end]) {
		run.end++
	}
	return run
}

// findInBase64 returns the runs of base64 that hold a secret.
func findInBase64(text []byte, inside func([]byte) []span) (spans []span) {
	for at := shortestRun - 1; at < len(text); at += shortestRun {
		run := runAround(text, at, len(text))
		if size := run.end - run.start; size >= shortestRun && size <= reach && holdsSecret(text[run.start:run.end], inside) {
			spans = append(spans, withWrappedLines(text, run)...)
			run = spans[len(spans)-1]
		}
		at = run.end
	}
	return spans
}

// holdsSecret decodes a run from each of four places, since other text may be stuck to its front.
func holdsSecret(run []byte, inside func([]byte) []span) bool {
	// Paths, names and digests are the common runs, and have no capitals.
	if !slices.ContainsFunc(run, func(c byte) bool { return 'A' <= c && c <= 'Z' }) {
		return false
	}
	standard := bytes.ReplaceAll(bytes.ReplaceAll(run, []byte("-"), []byte("+")), []byte("_"), []byte("/"))
	decoded := make([]byte, 0, 4*len(run))
	for skip := range 4 {
		decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, standard[skip:]) // At worst, one character is left over.
		decoded = append(decoded, '\n')
	}
	return len(inside(decoded)) > 0
}

// withWrappedLines adds to a run the base64 that goes on from it in the lines below, each perhaps behind a log's prefix.
func withWrappedLines(text []byte, run span) []span {
	runs := []span{run}
	for run.end-run.start >= narrowestWrap && run.end < len(text) && text[run.end] == '\n' {
		line := bytes.TrimRight(text[:lineEnd(text, run.end+1)], "=")
		if run = runAround(line, len(line), reach); run.start < run.end {
			runs = append(runs, run)
		}
	}
	return runs
}

// addValue adds a known value, as it is and in base64.
func addValue(x *index, value string) {
	for _, form := range slices.Compact([]string{value, strings.ReplaceAll(value, " ", "+")}) {
		x.add(form, literal(form))
	}
	for _, fragment := range base64Fragments(value) {
		exact := literal(fragment)
		x.add(fragment, func(text []byte, at int) (span, bool) {
			if _, ok := exact(text, at); !ok {
				return span{}, false
			}
			return runAround(text, at, reach), true
		})
	}
}

// base64Fragments cuts up the characters that a value alone decides, at each of the three alignments.
func base64Fragments(value string) (fragments []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			text := encoding.EncodeToString(append(make([]byte, before), value...))
			text = text[(before*8+5)/6 : (before+len(value))*8/6]
			for end := len(text); end > 0; end -= fragmentSize {
				start := max(0, end-fragmentSize)
				fragments = append(fragments, text[start:min(len(text), start+fragmentSize)])
			}
		}
	}
	slices.Sort(fragments)
	return slices.Compact(fragments)
}
