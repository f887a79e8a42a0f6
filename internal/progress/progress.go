// Package progress keeps what is under way in view, below the log on a terminal.
// It is only a picture: whatever matters afterwards is also logged.
package progress

import (
	"log/slog"
	"slices"
	"sync/atomic"
	"time"
)

// shown is nil unless there is a terminal. Like log/slog's default logger, it belongs to the process.
var shown atomic.Pointer[Board]

// Task is something under way.
type Task struct {
	board        *Board
	what, detail string
	started      time.Time
}

// Begin shows a task until it is ended.
func Begin(what string) *Task {
	task := &Task{board: shown.Load(), what: what, started: time.Now()}
	task.change(func(b *Board) {
		b.tasks = append(b.tasks, task)
		if len(b.tasks) == 1 {
			b.timer.Reset(frame)
		}
	})
	return task
}

// Say tells how the task stands.
func (t *Task) Say(detail string) {
	t.change(func(*Board) { t.detail = detail })
}

// Log records how the task stands. Where the board shows that already, it is only for debugging.
func (t *Task) Log(message string) {
	if t.board == nil {
		slog.Info(message)
	} else {
		slog.Debug(message)
	}
}

// End takes the task away. After the last one the board is gone, so that others may use the terminal.
func (t *Task) End() {
	t.change(func(b *Board) {
		if b.tasks = slices.DeleteFunc(b.tasks, func(task *Task) bool { return task == t }); len(b.tasks) == 0 {
			b.erase()
		}
	})
}

func (t *Task) change(apply func(*Board)) {
	if t.board != nil {
		t.board.mutex.Lock()
		defer t.board.mutex.Unlock()
		apply(t.board)
	}
}
