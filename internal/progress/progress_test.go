package progress

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// screen plays the few controls that a board uses.
func screen(output string) []string {
	lines, row := []string{""}, 0
	for output != "" {
		sequence, _, n, _ := ansi.DecodeSequence(output, ansi.NormalState, nil)
		output = output[n:]
		switch up := 1; {
		case sequence == "\r":
		case sequence == "\n":
			row, lines = row+1, append(lines, "")
		case sequence == ansi.EraseScreenBelow:
			lines = append(lines[:row], "")
		case strings.HasPrefix(sequence, "\x1b["):
			_, _ = fmt.Sscanf(sequence, "\x1b[%dA", &up)
			row -= up
		default:
			lines[row] += sequence
		}
	}
	return lines
}

func TestTasksStayBelowTheLogAndLeaveNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		board := Show(&terminal, func() (int, int) { return 30, 5 })
		defer shown.Store(nil)
		expect := func(want ...string) {
			t.Helper()
			time.Sleep(time.Second)
			synctest.Wait()
			if got := screen(terminal.String()); strings.Join(got, "|") != strings.Join(want, "|") {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		tasks := []*Task{Begin("Waiting")}
		tasks[0].Say("two\n\x1b[31mnodes are far from being ready")
		fmt.Fprintln(board, "one")
		expect("one", "", "⠋ Waiting (1s): two nodes ar…")

		tasks = append(tasks, Begin("B"), Begin("C"), Begin("D"))
		fmt.Fprintln(board, "two")
		expect("one", "two", "", "⠋ Waiting (2s): two nodes ar…", "⠋ B (1s)", "  and 2 more")

		for _, task := range tasks {
			task.End()
		}
		expect("one", "two", "")
	})
}
