package cloud

import (
	"fmt"
	"log/slog"
	"sync"
)

// Warnings are those of a sweep, each of whose rounds finds the same causes again. The zero value is ready.
type Warnings struct{ given sync.Map }

// Warn logs a sentence unless it has before.
func (w *Warnings) Warn(format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	if _, given := w.given.LoadOrStore(sentence, true); !given {
		slog.Warn(sentence)
	}
}
