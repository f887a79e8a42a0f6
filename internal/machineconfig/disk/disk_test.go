package disk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"slipway/internal/machineconfig"
	"slipway/internal/testutil"
)

const installable = "[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n"

type fataler interface{ Fatal(...any) }

func must(t fataler, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newDisk is a small operating system, on a config that asks for nothing.
func newDisk(t fataler, dir string) Disk {
	d := Disk(dir)
	empty, err := json.Marshal(machineconfig.New("empty", "", types.Config{}).Object)
	must(t, err, os.RemoveAll(dir))
	for path, contents := range map[string]string{
		"/etc/passwd":  "core:x:1000:1000::/home/core:/bin/sh\n",
		"/etc/shipped": "the system's own",
		"/usr/lib/systemd/system/shipped.service":  installable,
		"/usr/lib/systemd/system-preset/50.preset": "disable *\n",
		FirstConfig: string(empty),
	} {
		must(t, entry{Exists: true, Data: []byte(contents), Mode: 0o644}.put(d.path(path)))
	}
	must(t, os.Symlink("shipped", d.path("/etc/link")))
	return d
}

// contents lists every file and link but the daemon's own.
func contents(t fataler, d Disk) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(string(d), func(path string, item fs.DirEntry, err error) error {
		if name := strings.TrimPrefix(path, string(d)); err == nil && !item.IsDir() && !strings.HasPrefix(name, StateDir) {
			found, err := readEntry(path)
			all[name] = fmt.Sprintf("%q %o %d %s", found.Data, found.Mode, found.UID, found.Link)
			return err
		}
		return err
	}))
	return all
}

func drawConfig(t *rapid.T, name string) machineconfig.Config {
	var config types.Config
	for _, path := range []string{"/etc/shipped", "/etc/link", "/etc/new/file"} {
		if data := rapid.SampledFrom([]string{"", "one", "two"}).Draw(t, path); data != "" {
			config.Storage.Files = append(config.Storage.Files, machineconfig.File(path, rapid.SampledFrom([]fs.FileMode{0o600, 0o755}).Draw(t, "mode"), []byte(data)))
		}
	}
	config.Systemd.Units = rapid.SampledFrom([][]types.Unit{
		nil,
		{{Name: "new.service", Enabled: new(true), Contents: new(installable)}},
		{{Name: "new.service", Enabled: new(true), Contents: new(strings.Replace(installable, "multi-user", "basic", 1))}},
		{{Name: "new.service", Contents: new(installable)}},
		{{Name: "shipped.service", Enabled: new(true), Dropins: []types.Dropin{{Name: "a.conf", Contents: new("[Unit]\n")}}}},
		{{Name: "shipped.service", Mask: new(true)}, {Name: "absent.service", Enabled: new(true)}},
	}).Draw(t, "units")
	if rapid.Bool().Draw(t, "key") {
		config.Passwd.Users = []types.PasswdUser{{Name: "core", SSHAuthorizedKeys: []types.SSHAuthorizedKey{"ssh-ed25519 AAAA " + types.SSHAuthorizedKey(name)}}}
	}
	return machineconfig.New(name, "", config)
}

func needSystem(t *testing.T) {
	t.Helper()
	testutil.Program(t, "systemctl")
	if os.Geteuid() != 0 {
		t.Skip("giving files to their owners needs root")
	}
}

func apply(t fataler, d Disk, config machineconfig.Config) *Journal {
	journal, err := d.Open("boot")
	must(t, err)
	must(t, journal.Begin(Update{To: config.Object}))
	if journal.Update.Stage != OnTrial {
		t.Fatal(journal.Update.Failure)
	}
	return journal
}

// killed is the panic by which a test ends an update between two writes.
type killed struct{}

// killAfter runs f as if its process were killed after a number of writes.
func killAfter(writes int, f func()) {
	beforeWrite = func() {
		if writes--; writes < 0 {
			panic(killed{})
		}
	}
	defer func() {
		beforeWrite = func() {}
		if reason := recover(); reason != nil && reason != (killed{}) {
			panic(reason)
		}
	}()
	f()
}

// However a node came to a config, and wherever an update or its undoing is cut
// short, the disk ends as a fresh one would be with the old config or the new.
func TestDiskIsWhollyOnOneConfig(t *testing.T) {
	needSystem(t)
	dir := t.TempDir()
	testutil.Property(t, 40, func(t *rapid.T) {
		older, newer := drawConfig(t, "older"), drawConfig(t, "newer")
		want := map[string]map[string]string{}
		for _, config := range []machineconfig.Config{newer, older} {
			d := newDisk(t, dir)
			must(t, apply(t, d, config).Commit(), d.Drift(config), d.EnablementDrift(config))
			want[config.Name()] = contents(t, d)
		}

		d, undo := Disk(dir), rapid.Bool().Draw(t, "undo")
		update := func() {
			if journal := apply(t, d, newer); undo {
				must(t, journal.Undo("it does not work", "boot"))
			} else {
				must(t, journal.Commit())
			}
		}
		killAfter(rapid.IntRange(0, 24).Draw(t, "writes"), update)
		killAfter(rapid.IntRange(0, 24).Draw(t, "writes in recovery"), func() { _, _ = d.Open("boot") })

		journal, err := d.Open("boot")
		must(t, err)
		on := journal.Current.Name()
		if journal.Update != nil && journal.Update.Stage == OnTrial {
			on = newer.Name()
		}
		if difference := cmp.Diff(want[on], contents(t, d)); difference != "" {
			t.Fatalf("the disk is not on the %s config (-want +got):\n%s", on, difference)
		}
	})
}

func TestFailedWriteIsUndone(t *testing.T) {
	needSystem(t)
	d := newDisk(t, t.TempDir())
	before := contents(t, d)
	config := machineconfig.New("bad", "", types.Config{Storage: types.Storage{Files: []types.File{
		machineconfig.File("/etc/new", 0o644, nil), machineconfig.File("/etc/shipped", 0o644, nil), machineconfig.File("/usr/local/zone", 0o644, nil),
	}}})
	must(t, d.Check(config), os.MkdirAll(d.path("/usr/local/zone"), 0o755))
	if d.Check(config) == nil {
		t.Error("a directory in a file's place is not noticed beforehand")
	}
	journal, err := d.Open("boot")
	must(t, err, journal.Begin(Update{To: config.Object}))
	if journal.Update.Stage != Failed || !strings.Contains(journal.Update.Failure, "/usr/local/zone") {
		t.Errorf("got %+v", journal.Update)
	}
	if difference := cmp.Diff(before, contents(t, d)); difference != "" {
		t.Error(difference)
	}
}

func TestDrift(t *testing.T) {
	needSystem(t)
	config := machineconfig.New("config", "", types.Config{
		Storage: types.Storage{Files: []types.File{machineconfig.File("/etc/a", 0o644, []byte("a"))}},
		Systemd: types.Systemd{Units: []types.Unit{{Name: "shipped.service", Enabled: new(true)}}},
	})
	for want, meddle := range map[string]func(Disk) error{
		"/etc/a is missing":                           func(d Disk) error { return os.Remove(d.path("/etc/a")) },
		"/etc/a has other contents":                   func(d Disk) error { return os.WriteFile(d.path("/etc/a"), nil, 0o644) },
		"/etc/a has the mode 0600, not 0644":          func(d Disk) error { return os.Chmod(d.path("/etc/a"), 0o600) },
		"shipped.service does not have enabled: true": func(d Disk) error { return d.systemctl("disable", "shipped.service") },
	} {
		d := newDisk(t, t.TempDir())
		must(t, apply(t, d, config).Commit(), meddle(d))
		if got := errors.Join(d.Drift(config), d.EnablementDrift(config)); fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
