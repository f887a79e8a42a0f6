package cli_test

import (
	"errors"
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
	term.answer("Waiting (", ctrlC)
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

func TestATildeThatNoShellExpandedIsTheHome(t *testing.T) {
	t.Parallel()
	u := newUser(t, "")
	u.setenv("HOME", u.path("home"))
	u.run(0, "create install-config --dir=~/demo")
	must(os.Stat(u.path("home/demo/install-config.yaml")))
	u.setenv("HOME", "")
	u.run(1, "create install-config --dir=~/demo").has("write the whole path")
}

func TestWorkOutlastsTheReaderOfItsLog(t *testing.T) {
	t.Parallel()
	u := newUser(t, config)
	reader, writer, err := os.Pipe()
	u.check(errors.Join(err, reader.Close()))
	defer writer.Close()
	create := u.command("create manifests")
	create.Stderr = writer
	u.check(create.Run())
	printed{t, u.read(".openshift_install.log")}.has("ready for your edits")

	// A result that nobody reads ends the command quietly, as with any other program.
	var log strings.Builder
	explain := u.command("explain installconfig")
	explain.Stdout, explain.Stderr = writer, &log
	if err := explain.Run(); err == nil || log.Len() > 0 {
		t.Errorf("got %v, and %q", err, &log)
	}
}

func TestAFullDiskSaysWhatToDo(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	newUser(t, "").run(1, "graph --output-file /dev/full").has("no space left on device; make room")
}
