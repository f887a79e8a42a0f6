package gather

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// GapKind says how much is lacking.
type GapKind string

// The kinds of gap. Each begins its line in gather.log.
const (
	Unreachable GapKind = "unreachable"
	Missing     GapKind = "missing"
	Incomplete  GapKind = "incomplete"
)

// Gap is a host, directory or file that the bundle lacks.
type Gap struct {
	Kind   GapKind `json:"kind"`
	Path   string  `json:"path"`
	Reason string  `json:"reason"`
}

// note records a gap, unless err is nil.
func (r *run) note(kind GapKind, path string, err error) {
	if err == nil {
		return
	}
	gap := Gap{kind, r.printable(path), r.printable(err.Error())}
	if kind == Unreachable {
		slog.Warn(fmt.Sprintf("Cannot reach %s: %s.", gap.Path, gap.Reason))
	} else {
		slog.Debug(fmt.Sprintf("%s is %s: %s.", gap.Path, kind, gap.Reason))
	}
	r.ledger.update(func(l *ledger) { l.Gaps = append(l.Gaps, gap) })
}

// printable makes one safe line of text that came from a machine.
func (r *run) printable(text string) string {
	return strings.Join(strings.FieldsFunc(r.redactor.String(text), func(c rune) bool { return !unicode.IsPrint(c) }), " ")
}

// ledger keeps account of a run, for its progress, its gather.log and its result.
type ledger struct {
	mu sync.Mutex
	Result
	bytes int64
	// busy lists what is being waited for, and down the machines that the platform says are not running.
	busy, down []string
}

func (l *ledger) update(change func(*ledger)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(l)
}

func (l *ledger) stored(size int64) {
	l.update(func(l *ledger) { l.Files, l.bytes = l.Files+1, l.bytes+size })
}

func (l *ledger) result(bundle string) (result Result) {
	l.update(func(l *ledger) {
		result = Result{bundle, l.Files, append([]string{}, l.Reached...), l.Consoles, append([]Gap{}, l.Gaps...)}
	})
	slices.Sort(result.Reached)
	slices.SortFunc(result.Gaps, func(a, b Gap) int { return cmp.Compare(a.Path, b.Path) })
	return result
}

// text is gather.log. The rules in package diagnose read it.
func (l *ledger) text() string {
	var log strings.Builder
	result := l.result("")
	for _, host := range result.Reached {
		fmt.Fprintf(&log, "reached: %s\n", host)
	}
	for _, machine := range l.down {
		fmt.Fprintf(&log, "machine: %s\n", machine)
	}
	for _, gap := range result.Gaps {
		fmt.Fprintf(&log, "%s: %s: %s\n", gap.Kind, gap.Path, gap.Reason)
	}
	return log.String()
}
