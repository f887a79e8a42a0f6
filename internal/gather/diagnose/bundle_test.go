package diagnose

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

const (
	masterConsole = "serial/master-0-serial.log"
	ignitionFails = "Ignition failed: no such disk"
)

func TestWhatIsNoBundle(t *testing.T) {
	for name, data := range map[string][]byte{
		"empty":      nil,
		"plain tar":  archive(t, entry("gather.log", "x")),
		"gzip alone": compress(bytes.Repeat([]byte("a line of a log\n"), 100), gzip.BestSpeed),
	} {
		if _, err := Read(t.Context(), bytes.NewReader(data), nil); !errors.Is(err, errNoArchive) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBundleCutAnywhere(t *testing.T) {
	// Stored, not deflated, so that it is known what each cut leaves.
	whole := compress(archive(t, entry(masterConsole, ignitionFails+"\n"+strings.Repeat("more\n", 300)), entry("gather.log", "done")), gzip.NoCompression)
	for cut := len(whole) - 1; cut > bytes.Index(whole, []byte("more")); cut -= 61 {
		report, err := Read(t.Context(), bytes.NewReader(whole[:cut]), nil)
		if err != nil || ids(report) != "ignition-failed" || !strings.Contains(report.String(), "cut short") {
			t.Fatalf("cut at %d of %d: %v\n%s", cut, len(whole), err, report)
		}
	}
}

func TestBundleCutBetweenFiles(t *testing.T) {
	whole := archive(t, entry(masterConsole, ignitionFails))
	report, err := Read(t.Context(), bytes.NewReader(compress(whole[:len(whole)-1024], gzip.BestSpeed)), nil)
	if err != nil || !strings.Contains(report.String(), "cut short") {
		t.Error(err, report)
	}
}

func TestDamagedFilesCostNoOthers(t *testing.T) {
	journal := entry("bootstrap/journals/journal.log.gz", "Tue 2030-01-01 00:00:00 UTC b node-image-pull.service[1]: Expected single docker ref\n")
	journal.Data = journal.Data[:len(journal.Data)-4]
	report := analyze(t, journal,
		txtar.File{Name: "control-plane/a/journals/journal.log.gz", Data: []byte("sudo: a password is required")},
		entry("bootstrap/services/bootkube.json", `[{"phase": "stage end", "stage": "cvo-bootstrap", "result": "failure"}, {"pha`),
		entry(masterConsole, ignitionFails))
	if ids(report) != "wrong-boot-image bootkube-failed ignition-failed" || strings.Count(report.String(), "could not be read to its end") != 3 {
		t.Error(report)
	}
}

func TestSizeLimit(t *testing.T) {
	const limit = 1 << 20
	third := strings.Repeat("x", limit/3+1)
	three := func(name string) []txtar.File { return slices.Repeat([]txtar.File{entry(name, third)}, 3) }
	for name, files := range map[string][]txtar.File{
		"logs":          three(masterConsole),
		"unread files":  three("resources/events.json"),
		"nested gzip":   three("bootstrap/journals/journal.log.gz"),
		"names as data": slices.Repeat([]txtar.File{entry(third, "")}, 3),
	} {
		if err := newAnalysis(rules()).readBundle(t.Context(), bundle(t, files...), limit); !errors.Is(err, errTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
		if err := newAnalysis(rules()).readBundle(t.Context(), bundle(t, files[:2]...), limit); err != nil {
			t.Errorf("%s, below the limit: %v", name, err)
		}
	}
}

func TestHugeFileIsRefusedByItsHeader(t *testing.T) {
	var header bytes.Buffer
	if err := tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "core", Size: maxBytes}); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(t.Context(), bytes.NewReader(compress(header.Bytes(), gzip.BestSpeed)), nil); !errors.Is(err, errTooLarge) {
		t.Error(err)
	}
}

func TestTooManyFiles(t *testing.T) {
	thousand := compress(bytes.Repeat(archive(t, entry("empty", ""))[:512], 1000), gzip.BestSpeed)
	if _, err := Read(t.Context(), bytes.NewReader(bytes.Repeat(thousand, maxFiles/1000+1)), nil); !errors.Is(err, errTooLarge) {
		t.Error(err)
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, bundle(t, entry(masterConsole, ignitionFails)), nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestHostileText(t *testing.T) {
	const escapes = "\x1b[2J\x1b]0;title\a\r\u009b\u202e\xff\b"
	report := analyze(t,
		txtar.File{Name: "/../" + escapes + "/serial/a\n" + escapes + ".log", Data: []byte(escapes + ignitionFails + " via http://me:hunter2@proxy:3128/ \x1b[31mred\x1b[0m")},
		entry(masterConsole, strings.Repeat("é", blockSize)+ignitionFails+strings.Repeat("é", blockSize)))
	checkPrintable(t, report)
	text := report.String()
	if strings.Count(text, ignitionFails) != 2 || !strings.Contains(text, "http://me:(hidden)@proxy:3128/ red\n") || len(text) > 3*maxQuote {
		t.Error(text)
	}
}

func checkPrintable(t *testing.T, report Report) {
	t.Helper()
	texts := slices.Clone(report.Notes)
	for _, cause := range report.Causes {
		for _, e := range cause.Evidence {
			texts = append(texts, e.Host, e.File, e.Text)
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) || len(text) > 2*maxQuote {
			t.Errorf("unfit to print: %q", text)
		}
	}
}

// The scanner must agree with a reader that takes a line at a time, wherever blocks and grams happen to start.
func TestScannerAgainstPlainReading(t *testing.T) {
	fault := &sign{in: console, text: "it went wrong", without: anyOf("harmless"), until: anyOf("all is well")}
	s := newScanner([]*sign{fault})
	words := []string{fault.text, "it went wron", "all is wel", "harmless", "\n", "\n", "\n"}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		var log strings.Builder
		for size := random.IntN(3 * blockSize); log.Len() < size; {
			log.WriteString(words[random.IntN(len(words))] + strings.Repeat(".", random.IntN(40)))
			if random.IntN(20_000) == 0 {
				log.WriteString("\nall is well\n")
			}
		}
		var want Evidence
		for i, line := range strings.Split(log.String(), "\n") {
			if line == "all is well" {
				want = Evidence{}
			} else if strings.Contains(line, fault.text) && !strings.Contains(line, "harmless") {
				want = Evidence{Line: i + 1, Times: want.Times + 1}
			}
		}
		found, err := s.scan(file{source: console}, iotest.HalfReader(strings.NewReader(log.String())))
		if got := found[fault]; err != nil || got.Line != want.Line || got.Times != want.Times {
			t.Fatalf("seed %d: got %+v (%v), want %+v", seed, got, err, want)
		}
	}
}

func TestFinderAtEveryAlignment(t *testing.T) {
	f := newAnalysis(rules()).scanner.finder
	for index, phrase := range f.phrases {
		for start := range 2 * stride {
			found := false
			for at, which := range f.all([]byte(strings.Repeat("\x00", start) + phrase)) {
				found = found || at == start && which == index
			}
			if !found {
				t.Errorf("missed %q at %d", phrase, start)
			}
		}
	}
}

// FuzzRead varies the archive, and a file in it, below the compression that would stop nearly every change.
func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/causes/*.txtar")
	for _, path := range paths {
		bundles := fixtures(f, path)
		first := bundles[slices.Min(slices.Collect(maps.Keys(bundles)))][0]
		first.Data = first.Data[:min(len(first.Data), 1000)]
		f.Add(archive(f, first), first.Name, first.Data)
	}
	shared := newAnalysis(rules())
	f.Fuzz(func(t *testing.T, raw []byte, name string, contents []byte) {
		var front bytes.Buffer
		w := tar.NewWriter(&front)
		if w.WriteHeader(&tar.Header{Name: name, Size: int64(len(contents))}) == nil {
			_, _ = w.Write(contents) // A directory takes none.
			w.Flush()
		}
		a := &analysis{rules: shared.rules, scanner: shared.scanner, evidence: map[*sign][]Evidence{}, services: services{}}
		err := a.readBundle(t.Context(), bytes.NewReader(compress(append(front.Bytes(), raw...), gzip.NoCompression)), 4<<20)
		if err != nil && !errors.Is(err, errNoArchive) && !errors.Is(err, errTooLarge) {
			t.Fatal(err)
		}
		checkPrintable(t, a.report())
	})
}
