//go:build linux

package hubd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"slipway/internal/platform/local/image"
)

const (
	// powerOffSignal is SIGRTMIN+4 as the C library counts: systemd's power button.
	powerOffSignal = "38"
	killSignal     = "KILL"
)

// runContainer boots the node once, and reports whether it went down in order to reboot.
func (m *machine) runContainer(bootID string) (reboot bool, err error) {
	root, err := m.mountRoot()
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, unix.Unmount(root, unix.MNT_DETACH)) }()
	namespace, err := m.network.Attach(m.node)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, m.network.Detach(m.node, namespace)) }()

	spec, err := m.spec(m.dir.Path(root), namespace.Path(), bootID)
	if err != nil {
		return false, err
	}
	config, err := json.Marshal(spec)
	if err := errors.Join(err, os.WriteFile(filepath.Join(string(m.disk), "config.json"), config, 0o600), os.RemoveAll(root+image.ShutdownRecord)); err != nil {
		return false, err
	}
	console, err := os.OpenFile(m.disk.Console(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return false, err
	}
	defer console.Close()
	run := m.runc("run", "--bundle", string(m.disk), m.node.Name)
	run.Stdout, run.Stderr = console, console
	exit := run.Run()

	if how, err := os.ReadFile(root + image.ShutdownRecord); err == nil {
		return strings.TrimSpace(string(how)) == "reboot", nil
	}
	printed, _ := os.ReadFile(m.disk.Console())
	return false, fmt.Errorf("it went down (%w), after printing:\n%s", cmp.Or(exit, errors.New("without shutting down")), image.LastLines(printed))
}

func (m *machine) signalContainer(signal string) {
	_ = m.runc("kill", m.node.Name, signal).Run() // fails while there is no container; the caller tries again
}

func (m *machine) runc(args ...string) *exec.Cmd {
	return exec.Command("runc", append([]string{"--root", m.dir.Path(runtimeDir)}, args...)...)
}
