package form

import (
	"bufio"
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const question = "Remove it?"

// attend puts the process on a terminal, and returns the user's end of it.
func attend(t *testing.T) *os.File {
	t.Helper()
	user, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	stdin, stderr := os.Stdin, os.Stderr
	os.Stdin, os.Stderr = terminal, terminal
	t.Cleanup(func() {
		os.Stdin, os.Stderr = stdin, stderr
		user.Close()
		terminal.Close()
	})
	return user
}

func TestOnlyAYesToTheQuestionConfirmsARemoval(t *testing.T) {
	const ctrlD = "\x04"
	for _, keys := range []struct {
		early, answer string
		agrees        bool
	}{
		{"", "y\n", true},
		{"", "Yes\n", true},
		{"no\n", "y\n", true},
		{"", "\n", false},
		{"", "no\n", false},
		{"", "yesterday\n", false},
		{"", ctrlD, false},
		{"", "y" + ctrlD + ctrlD, false},
		{"y\n", "no\n", false},
		{"y", "\n", false},
	} {
		user := attend(t)
		screen := bufio.NewReader(user)
		// The echo shows that the terminal has taken the keys in.
		if _, _ = user.WriteString(keys.early); keys.early != "" {
			_, _ = screen.Peek(len(keys.early))
		}
		go func() {
			_, _ = screen.ReadString('?')
			_, _ = user.WriteString(keys.answer)
		}()
		if err := ConfirmRemoval(t.Context(), question); (err == nil) != keys.agrees {
			t.Errorf("%q before the question and %q after it gave %v", keys.early, keys.answer, err)
		}
	}
}

func TestAQuestionThatNobodyWouldSeeIsNotWaitedOn(t *testing.T) {
	attend(t)
	log, err := os.Create(t.TempDir() + "/log")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	os.Stderr = log
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := ConfirmRemoval(ctx, question); err == nil || !strings.Contains(err.Error(), question) {
		t.Errorf("got %v, want a refusal that quotes the question", err)
	}
}
