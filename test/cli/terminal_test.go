package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATerminalShowsAWaitUntilItIsInterrupted(t *testing.T) {
	t.Parallel()
	u, _ := silentAPI(t)
	u.setenv("NO_COLOR", "1")
	term := u.onTerminal("wait-for bootstrap-complete")
	term.answer("Waiting (", "\x03")
	drawn := term.finish(8).has("Interrupted").lacks("level=", "\x1b[1;")
	_, afterLastFrame, _ := strings.Cut(drawn.text[strings.LastIndex(drawn.text, "Waiting ("):], "\x1b[J")
	printed{t, afterLastFrame}.has("Interrupted")
}

func TestAPathWithSpacesAndQuotesStaysOnePath(t *testing.T) {
	t.Parallel()
	const dir = "my 'first' cluster"
	u := newUser(t, "")
	u.run(0, "create install-config --dir", dir).has(`--dir 'my '"'"'first'"'"' cluster'`)
	u.run(0, "create ignition-configs --dir", dir)
	must(os.Stat(u.path(filepath.Join(dir, "bootstrap.ign"))))
}

func TestAFullDiskSaysWhatToDo(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	newUser(t, "").run(1, "graph --output-file /dev/full").has("no space left on device; make room")
}
