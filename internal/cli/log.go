package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"slipway/internal/progress"
	"slipway/internal/workdir"
)

// A lineFormat gives the text for one line of a message.
type lineFormat func(at time.Time, level slog.Level, text string) string

// pipeLine and fileLine are the forms that scripts written for openshift-install parse.
func pipeLine(_ time.Time, level slog.Level, text string) string {
	return fmt.Sprintf("level=%s msg=%s", levelName(level), text)
}

func fileLine(at time.Time, level slog.Level, text string) string {
	return fmt.Sprintf("time=%q level=%s msg=%q", at.Format(time.RFC3339), levelName(level), text)
}

func plainLine(_ time.Time, level slog.Level, text string) string {
	if level == slog.LevelInfo {
		return text
	}
	return levelName(level) + ": " + text
}

func colouredLine(_ time.Time, level slog.Level, text string) string {
	const grey, yellow, red, reset = "\x1b[2m", "\x1b[1;33m", "\x1b[1;31m", "\x1b[0m"
	switch {
	case level >= slog.LevelError:
		return red + "error:" + reset + " " + text
	case level >= slog.LevelWarn:
		return yellow + "warning:" + reset + " " + text
	case level >= slog.LevelInfo:
		return text
	default:
		return grey + text + reset
	}
}

func levelName(level slog.Level) string {
	if level == slog.LevelWarn {
		return "warning"
	}
	return strings.ToLower(level.String())
}

// console logs to standard error, in the form for whoever reads it.
func console(level slog.Leveler) lineHandler {
	handler := lineHandler{out: os.Stderr, level: level, format: pipeLine}
	fd := int(os.Stderr.Fd())
	if !term.IsTerminal(fd) {
		return handler
	}
	if handler.format = plainLine; os.Getenv("TERM") == "dumb" {
		return handler
	}
	if os.Getenv("NO_COLOR") == "" {
		handler.format = colouredLine
	}
	handler.out = progress.Show(os.Stderr, func() (int, int) {
		width, height, _ := term.GetSize(fd) // A terminal may not know its size.
		return cmp.Or(width, 80), cmp.Or(height, 24)
	})
	return handler
}

// lineHandler logs each line of a message by itself, with the attributes at the end of the last.
type lineHandler struct {
	out    io.Writer
	level  slog.Leveler
	format lineFormat
	attrs  []slog.Attr
}

func (h lineHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= h.level.Level()
}

func (h lineHandler) Handle(_ context.Context, record slog.Record) error {
	record = record.Clone()
	record.AddAttrs(h.attrs...)
	parts := []string{record.Message}
	for attr := range record.Attrs {
		parts = append(parts, attr.String())
	}
	var lines strings.Builder
	for line := range strings.SplitSeq(strings.Join(parts, " "), "\n") {
		lines.WriteString(h.format(record.Time, record.Level, line) + "\n")
	}
	// A single write keeps concurrent messages apart.
	_, err := io.WriteString(h.out, lines.String())
	return err
}

func (h lineHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h lineHandler) WithGroup(string) slog.Handler { return h }

// logFile appends to a file that only its owner can read, which it creates at the first write.
type logFile func() (*os.File, error)

func newLogFile(path string) logFile {
	return sync.OnceValues(func() (*os.File, error) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		workdir.InheritOwner(path)
		// The name may be a link to a device, whose mode is not ours to change.
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return file, err
		}
		// openshift-install leaves its log readable by all.
		return file, file.Chmod(0o600)
	})
}

func (open logFile) Write(text []byte) (int, error) {
	file, err := open()
	if err != nil {
		return 0, err
	}
	return file.Write(text)
}
