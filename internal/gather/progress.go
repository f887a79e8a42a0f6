package gather

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"slipway/internal/progress"
)

const progressInterval = 5 * time.Second

// activity is something that a run waits for.
type activity struct {
	ledger *ledger
	what   string
	task   *progress.Task

	mu          sync.Mutex
	done, total int
}

func (l *ledger) begin(what string) *activity {
	l.update(func(l *ledger) { l.busy = append(l.busy, what) })
	return &activity{ledger: l, what: what, task: progress.Begin("Gathering from " + what)}
}

// count adds to the sources that are finished, and to those that are known.
func (a *activity) count(done, total int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.done, a.total = a.done+done, a.total+total
	a.task.Say(fmt.Sprintf("%d of %d sources", a.done, a.total))
}

func (a *activity) end() {
	a.task.End()
	a.ledger.update(func(l *ledger) { l.busy = slices.DeleteFunc(l.busy, func(what string) bool { return what == a.what }) })
}

// showProgress logs how the whole run stands, now and then.
func (l *ledger) showProgress(ctx context.Context, whole *progress.Task) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(progressInterval):
		}
		l.update(func(l *ledger) {
			amount := fmt.Sprintf("%d files (%.1f MiB) so far", l.Files, float64(l.bytes)/(1<<20))
			if whole.Say(amount); len(l.busy) > 0 {
				whole.Log(fmt.Sprintf("Gathered %s; waiting for %s.", amount, strings.Join(slices.Sorted(slices.Values(l.busy)), ", ")))
			}
		})
	}
}
