package diagnose

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// fixtures reads a file of testdata. Each top directory in it is a bundle.
func fixtures(tb testing.TB, path string) map[string][]txtar.File {
	tb.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	bundles := map[string][]txtar.File{}
	for _, f := range archive.Files {
		bundle, name, _ := strings.Cut(f.Name, "/")
		bundles[bundle] = append(bundles[bundle], entry(name, expand(string(f.Data))))
	}
	return bundles
}

var (
	// In a fixture, {5m} is the time five minutes into the install, {5m-9m x30} repeats
	// its line 30 times over that span, and {x30} only repeats it. A last word names a format.
	placeholder = regexp.MustCompile(`\{(?:(\d+)m(?:-(\d+)m)?)? ?(?:x(\d+))?(?: (unit|iso))?\}`)
	timeFormats = map[string]string{"": "Jan 02 15:04:05", "unit": "Mon 2006-01-02 15:04:05 MST", "iso": time.RFC3339}
	// The year ends during the install, which journalctl's short format does not show.
	installStart = time.Date(2029, time.December, 31, 23, 45, 0, 0, time.UTC)
)

func expand(text string) string {
	var expanded strings.Builder
	for line := range strings.Lines(text) {
		match := placeholder.FindStringSubmatch(line)
		if match == nil {
			expanded.WriteString(line)
			continue
		}
		from, _ := time.ParseDuration(match[1] + "m")
		to, _ := time.ParseDuration(cmp.Or(match[2], match[1]) + "m")
		times, _ := strconv.Atoi(cmp.Or(match[3], "1"))
		for i := range times {
			stamp := ""
			if match[1] != "" {
				stamp = installStart.Add(from + (to-from)*time.Duration(i)/time.Duration(max(times-1, 1))).Format(timeFormats[match[4]])
			}
			expanded.WriteString(strings.Replace(line, match[0], stamp, 1))
		}
	}
	return expanded.String()
}

// entry is a file of a bundle, compressed if its name says so.
func entry(name, contents string) txtar.File {
	f := txtar.File{Name: "log-bundle-20300101003000/" + name, Data: []byte(contents)}
	if strings.HasSuffix(name, ".gz") {
		f.Data = compress(f.Data, gzip.BestSpeed)
	}
	return f
}

func compress(data []byte, level int) []byte {
	var compressed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&compressed, level)
	_, _ = w.Write(data) // A buffer takes everything.
	w.Close()
	return compressed.Bytes()
}

func archive(tb testing.TB, files ...txtar.File) []byte {
	tb.Helper()
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, f := range files {
		errHeader := w.WriteHeader(&tar.Header{Name: f.Name, Size: int64(len(f.Data))})
		if _, err := w.Write(f.Data); errors.Join(errHeader, err) != nil {
			tb.Fatal(errHeader, err)
		}
	}
	w.Close()
	return data.Bytes()
}

func bundle(tb testing.TB, files ...txtar.File) *bytes.Reader {
	tb.Helper()
	return bytes.NewReader(compress(archive(tb, files...), gzip.BestSpeed))
}

func analyze(t *testing.T, files ...txtar.File) Report {
	t.Helper()
	report, err := Read(t.Context(), bundle(t, files...), nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// ids lists a report's causes, with spaces between them.
func ids(report Report) string {
	var all []string
	for _, cause := range report.Causes {
		all = append(all, cause.ID)
	}
	return strings.Join(all, " ")
}
