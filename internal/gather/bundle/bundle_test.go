package bundle_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"slipway/internal/gather/bundle"
	"slipway/internal/testutil"
)

func filling(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, text)
		return err
	}
}

func TestTarUnpacksWhatWasAddedAtOnce(t *testing.T) {
	dir, now := t.TempDir(), time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	if err := os.WriteFile(filepath.Join(dir, "log-bundle-20200102030405.tar.gz"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w, err := bundle.Create(dir, now)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{strings.Repeat("long/", 60) + "é": "name"}
	for _, size := range []int{0, 1, 511, 512, 513, 1 << 20} {
		want["sizes/"+strconv.Itoa(size)] = strings.Repeat("x", size)
	}
	var all sync.WaitGroup
	for name, text := range want {
		all.Go(func() {
			if size, err := w.Add(name, filling(text, nil)); err != nil || size != int64(len(text)) {
				t.Errorf("adding %s gives %d, %v", name, size, err)
			}
		})
	}
	all.Wait()
	want["partial"] = "so far"
	for name, text := range map[string]string{"partial": "so far", "nothing": "", "../outside": "x"} {
		if _, err := w.Add(name, filling(text, errors.New("cut"))); err == nil {
			t.Errorf("adding %s succeeds", name)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}

	output, err := exec.Command(testutil.Program(t, "tar"), "-xvzf", w.Path(), "-C", dir).CombinedOutput()
	if err != nil || strings.Count(string(output), "\n") != len(want) {
		t.Fatalf("tar gives %v:\n%s", err, output)
	}
	for name, text := range want {
		if got, err := os.ReadFile(filepath.Join(dir, "log-bundle-20200102030406", name)); err != nil || string(got) != text {
			t.Errorf("%s has %d bytes (%v), want %d", name, len(got), err, len(text))
		}
	}
}
