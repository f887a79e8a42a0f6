package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"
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
