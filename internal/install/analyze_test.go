package install

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

func writeLogBundle(t *testing.T, path string) {
	t.Helper()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	compressed := gzip.NewWriter(file)
	archive := tar.NewWriter(compressed)
	errAdd := archive.AddFS(fstest.MapFS{"log-bundle/gather.log": {Data: []byte("done\n")}})
	if err := errors.Join(errAdd, archive.Close(), compressed.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestAnalyzeChoosesItsBundle(t *testing.T) {
	t.Chdir(t.TempDir())
	const dir, older, newer = "my [cluster]", "log-bundle-20291231235959.tar.gz", "log-bundle-20300101000000.tar.gz"
	const failed = `level=error msg="Failed waiting for Kubernetes API."`
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, ".openshift_install.log"), []byte(failed), 0o600)); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"":                       `there is no log bundle in "my [cluster]"`,
		older:                    "no such file",
		".openshift_install.log": "not a gzipped tar archive",
	} {
		if _, err := Analyze(t.Context(), dir, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}

	for _, path := range []string{filepath.Join(dir, older), filepath.Join(dir, newer), older, "download.tgz"} {
		writeLogBundle(t, path)
	}
	for file, want := range map[string]string{"": filepath.Join(dir, newer), older: filepath.Join(dir, older), "download.tgz": "download.tgz"} {
		report, err := Analyze(t.Context(), dir, file)
		if usedLog := len(report.Causes) > 0; err != nil || report.Bundle != want || usedLog != (file == "") {
			t.Errorf("%q: %v\n%s", file, err, report)
		}
	}
}

func TestAnalyzeDoesNotWaitForALogThatIsAPipe(t *testing.T) {
	dir := t.TempDir()
	writeLogBundle(t, filepath.Join(dir, "log-bundle-20300101000000.tar.gz"))
	if err := syscall.Mkfifo(filepath.Join(dir, LogName), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Analyze(t.Context(), dir, ""); err != nil {
		t.Error(err)
	}
}

func TestOnlyWholeLinesAreTakenOfALongLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), LogName)
	if err := os.WriteFile(path, []byte("token=secret\nlast\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for size, want := range map[int64]string{12: "last\n", 18: "token=secret\nlast\n"} {
		if got, err := lastLines(path, size); err != nil || string(got) != want {
			t.Errorf("the last %d bytes give %q, %v", size, got, err)
		}
	}
}
