package cli_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	xterm "golang.org/x/term"
)

// terminal is a command on a pseudo-terminal, and all that it has drawn.
type terminal struct {
	*user
	cmd   *exec.Cmd
	file  *os.File
	drawn string
	// opened holds the settings that it began with.
	opened xterm.State
}

const enter, down, up, back, erase = "\r", "\x1b[B", "\x1b[A", "\x1b[Z", "\x15"

const ctrlC, ctrlD = "\x03", "\x04"

func (u *user) onTerminal(words string) *terminal {
	u.Helper()
	return u.onTerminalOf(24, 200, words)
}

func (u *user) onTerminalOf(rows, columns uint16, words string) *terminal {
	u.Helper()
	cmd := u.command(words)
	cmd.Env = append([]string{"TERM=xterm"}, cmd.Env...) // The user's own comes later, and wins.
	file := must(pty.StartWithSize(cmd, &pty.Winsize{Rows: rows, Cols: columns}))
	// Ending the process ends a read that would wait for ever.
	watchdog := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	u.Cleanup(func() { watchdog.Stop(); file.Close() })
	return &terminal{user: u, cmd: cmd, file: file, opened: *must(xterm.GetState(int(file.Fd())))}
}

// answer types some keys once a text has newly been drawn.
func (term *terminal) answer(text, keys string) {
	term.Helper()
	for from, chunk := len(term.drawn), make([]byte, 4096); !strings.Contains(term.drawn[from:], text); {
		n, err := term.file.Read(chunk)
		if term.drawn += string(chunk[:n]); err != nil {
			term.Fatalf("%q was never drawn:\n%q", text, term.drawn)
		}
	}
	must(term.file.WriteString(keys))
}

func (term *terminal) finish(code int) printed {
	term.Helper()
	rest, _ := io.ReadAll(term.file) // A terminal ends with an error.
	if got := exitCode(term.cmd.Wait()); got != code {
		term.Fatalf("the exit code is %d, want %d:\n%q", got, code, rest)
	}
	return printed{term.T, term.drawn + string(rest)}
}

func TestTheFormAsksAgainUntilAnAnswerIsValid(t *testing.T) {
	t.Parallel()
	term := newUser(t, "").onTerminal("create install-config")
	term.answer("Platform", down+enter)
	term.answer("hyphens", back)
	term.answer("external", enter)
	term.answer("hyphens", "Prod"+enter)
	term.answer("DNS name", erase+"prod"+enter)
	term.answer("<base domain>", "example.org"+enter)
	term.answer("least", enter)
	term.answer("pods", "0"+enter)
	term.answer("s390x", enter)
	term.answer("addresses", enter)
	term.answer("console.redhat.com", pullSecretFor("registry.example.com")+enter)
	term.answer(".pub", enter)
	term.finish(0).lacks(registryAuth[:8])
	printed{t, term.read("install-config.yaml")}.has("name: prod\n", "none: {}", "replicas: 3", "replicas: 0", registryAuth)
}

func formOnA(t *testing.T, kind string) *terminal {
	t.Helper()
	u := newUser(t, "")
	u.setenv("TERM", kind)
	return u.onTerminal("create install-config")
}

// echoes reports whether the terminal shows what is typed, as it did when it was opened.
func (term *terminal) echoes() bool {
	return *must(xterm.GetState(int(term.file.Fd()))) == term.opened
}

// answerUpToTheSecret returns once the echo is off.
func (term *terminal) answerUpToTheSecret() {
	term.Helper()
	term.answer("[local] > ", "gcp"+enter)
	term.answer("choices", "none"+enter)
	term.answer("hyphens", "Prod"+enter)
	term.answer("DNS name", "prod"+enter)
	term.answer("<base domain>", "example.org"+enter)
	term.answer("[3] > ", enter)
	term.answer("pods", "0"+enter)
	term.answer("[amd64] > ", "arm64"+enter)
	term.answer("addresses", enter)
	term.answer("console.redhat.com", "")
	for deadline := time.Now().Add(time.Minute); term.echoes() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func TestADumbTerminalIsAskedLineByLine(t *testing.T) {
	t.Parallel()
	term := formOnA(t, "dumb")
	term.answerUpToTheSecret()
	term.answer("", pullSecretFor("registry.example.com")+enter)
	term.answer(".pub", enter)
	term.finish(0).lacks(registryAuth[:8], "\x1b", "Region")
	printed{t, term.read("install-config.yaml")}.has("name: prod\n", "none: {}", "replicas: 3", "replicas: 0", "arm64", registryAuth)
}

func TestALowWindowIsAskedLineByLine(t *testing.T) {
	t.Parallel()
	term := newUser(t, "").onTerminalOf(8, 40, "create install-config")
	term.answer("[local] > ", strings.Repeat(enter, 6))
	term.finish(0)
	printed{t, term.read("install-config.yaml")}.has("local: {}")
}

func TestLeavingAtTheSecretBringsTheEchoBack(t *testing.T) {
	t.Parallel()
	term := formOnA(t, "dumb")
	term.answerUpToTheSecret()
	term.answer("", ctrlC)
	if term.finish(8); !term.echoes() {
		t.Error("the terminal was left without its echo")
	}
}

func TestLeavingTheFormWritesNothing(t *testing.T) {
	t.Parallel()
	const terminate = ""
	for _, way := range []struct{ terminal, keys, says string }{
		{"xterm", ctrlC, "nothing was written"},
		{"xterm", terminate, "Interrupted"},
		{"dumb", ctrlC, "Interrupted"},
		{"dumb", ctrlD, "nothing was written"},
	} {
		term := formOnA(t, way.terminal)
		if term.answer("azure", way.keys); way.keys == terminate {
			term.check(term.cmd.Process.Signal(syscall.SIGTERM))
		}
		term.finish(8).has(way.says)
		if _, err := os.Stat(term.path("install-config.yaml")); err == nil {
			t.Errorf("%q left an install-config", way)
		}
	}
}

func TestOtherCommandsDoNotQueryTheTerminal(t *testing.T) {
	t.Parallel()
	newUser(t, "").onTerminal("version").finish(0).has("release image").lacks("\x1b")
}
