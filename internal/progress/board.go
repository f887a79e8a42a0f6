package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	frame    = 100 * time.Millisecond
	maxLines = 8
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Board is a terminal whose last lines are the tasks. What is written to it appears above them.
type Board struct {
	terminal io.Writer
	size     func() (width, height int)

	mutex sync.Mutex
	timer *time.Timer
	tasks []*Task
	drawn bool
}

// Show makes tasks appear on a terminal, whose size may change.
func Show(terminal io.Writer, size func() (width, height int)) *Board {
	b := &Board{terminal: terminal, size: size}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.timer = time.AfterFunc(frame, b.draw)
	shown.Store(b)
	return b
}

func (b *Board) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.erase() // The next frame brings the tasks back.
	return b.terminal.Write(text)
}

func (b *Board) erase() {
	if b.drawn {
		fmt.Fprint(b.terminal, "\r"+ansi.EraseScreenBelow)
	}
	b.drawn = false
}

// draw leaves the cursor above the tasks, so that they can be erased however the terminal has wrapped them since.
func (b *Board) draw() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.tasks) == 0 {
		return
	}
	lines := b.lines()
	fmt.Fprint(b.terminal, "\r"+ansi.EraseScreenBelow+"\n"+strings.Join(lines, "\n")+"\r"+ansi.CursorUp(len(lines)))
	b.drawn = true
	b.timer.Reset(frame)
}

// lines has the tasks that have run longest, each cut to fit.
func (b *Board) lines() []string {
	width, height := b.size()
	room := max(min(maxLines, height-2), 1)
	var lines []string
	for _, task := range b.tasks {
		if rest := len(b.tasks) - len(lines); len(lines) == room-1 && rest > 1 {
			lines = append(lines, fmt.Sprintf("  and %d more", rest))
			break
		}
		lines = append(lines, task.String())
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	return lines
}

func (t *Task) String() string {
	elapsed := time.Since(t.started)
	text := fmt.Sprintf("%c %s (%s)", spinner[int(elapsed/frame)%len(spinner)], t.what, elapsed.Truncate(time.Second))
	if t.detail != "" {
		text += ": " + t.detail
	}
	// A detail may quote a server, and must stay on its line.
	return strings.Join(strings.Fields(ansi.Strip(text)), " ")
}
