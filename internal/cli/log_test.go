package cli

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestEachLineOfAMessageIsFormatted(t *testing.T) {
	for want, format := range map[string]lineFormat{
		"level=warning msg=a \"b\"\nlevel=warning msg=c node=1\n":                 pipeLine,
		"warning: a \"b\"\nwarning: c node=1\n":                                   plainLine,
		"\x1b[1;33mwarning:\x1b[0m a \"b\"\n\x1b[1;33mwarning:\x1b[0m c node=1\n": colouredLine,
		`time="2030-01-02T03:04:05Z" level=warning msg="a \"b\""` + "\n" +
			`time="2030-01-02T03:04:05Z" level=warning msg="c node=1"` + "\n": fileLine,
	} {
		var got strings.Builder
		handler := lineHandler{out: &got, level: slog.LevelInfo, format: format}.WithAttrs([]slog.Attr{slog.Int("node", 1)})
		record := slog.NewRecord(time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), slog.LevelWarn, "a \"b\"\nc", 0)
		if err := handler.Handle(t.Context(), record); err != nil || got.String() != want {
			t.Errorf("got %q, %v; want %q", got.String(), err, want)
		}
	}
}

func TestLogFileIsAppendedToAndMadePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("old\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := newLogFile(path).Write([]byte("new\n")); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || string(text) != "old\nnew\n" {
		t.Errorf("got %q, %v, %v", text, info, err)
	}
}

func TestLogThatIsNoFileKeepsItsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(syscall.Mkfifo(path, 0o600), os.Chmod(path, 0o666)); err != nil {
		t.Fatal(err)
	}
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if _, err := newLogFile(path).Write([]byte("new\n")); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o666 {
		t.Errorf("got %v, %v", info, err)
	}
}
