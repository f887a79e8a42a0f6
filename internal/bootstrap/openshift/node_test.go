package openshift_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"github.com/vincent-petithory/dataurl"

	"slipway/internal/testutil"
)

// node is a pretend machine: a root directory of its own, with stand-ins for
// the programs that a real one has. The stand-ins keep their state in /test.
type node struct {
	t    *testing.T
	root string
	// power ends the node's processes when it is cut.
	power    context.Context
	powerOff context.CancelFunc
	// units are those that Ignition was given.
	units []ignition.Unit
	// sharedNetwork lets the node reach this machine's loopback. Otherwise it has no network.
	sharedNetwork bool
}

func newNode(t *testing.T) *node {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a pretend node needs Linux's namespaces")
	}
	testutil.Program(t, "unshare")
	testutil.Program(t, "jq")
	n := &node{t: t, root: t.TempDir()}
	n.power, n.powerOff = context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(n.powerOff)
	for _, dir := range []string{"usr", "usrlocal", "dev", "proc", "tmp", "run", "test/bin", "test/faults"} {
		n.check(os.MkdirAll(filepath.Join(n.root, dir), 0o755))
	}
	for _, dir := range []string{"bin", "sbin", "lib", "lib64"} {
		n.check(os.Symlink("usr/"+dir, filepath.Join(n.root, dir)))
	}
	for _, file := range []string{"tools", "podman", "image-references"} {
		data, err := os.ReadFile(filepath.Join("testdata", file))
		n.check(err)
		n.write("/test/"+file, string(data), 0o755)
	}
	for _, tool := range regexp.MustCompile(`(?m)^tool:(.+)\(\)`).FindAllStringSubmatch(n.read("/test/tools")+n.read("/test/podman"), -1) {
		n.check(os.Symlink("../tools", n.path("/test/bin/"+tool[1])))
	}
	n.write("/test/architecture", "amd64", 0o644)
	t.Cleanup(func() {
		if n.has("/test/violations") {
			t.Errorf("programs ran without their inputs:\n%s", n.read("/test/violations"))
		}
	})
	return n
}

func (n *node) check(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

// path is where this machine sees one of the node's files.
func (n *node) path(file string) string {
	if rest, ok := strings.CutPrefix(file, "/usr/local/"); ok {
		file = "/usrlocal/" + rest
	}
	return filepath.Join(n.root, file)
}

func (n *node) has(file string) bool {
	_, err := os.Lstat(n.path(file))
	return !errors.Is(err, fs.ErrNotExist)
}

func (n *node) read(file string) string {
	n.t.Helper()
	data, err := os.ReadFile(n.path(file))
	n.check(err)
	return string(data)
}

func (n *node) write(file, text string, mode fs.FileMode) {
	n.t.Helper()
	n.check(os.MkdirAll(filepath.Dir(n.path(file)), 0o755))
	n.check(os.WriteFile(n.path(file), []byte(text), mode))
}

// ignite writes a config's files and units.
func (n *node) ignite(config ignition.Config) {
	n.t.Helper()
	for _, file := range config.Storage.Files {
		n.write(file.Path, contents(n.t, file), fs.FileMode(*file.Mode))
	}
	n.units = append(n.units, config.Systemd.Units...)
}

func contents(t *testing.T, file ignition.File) string {
	t.Helper()
	url, err := dataurl.DecodeString(*file.Contents.Source)
	if err != nil {
		t.Fatal(err)
	}
	return string(url.Data)
}

// breaks makes each of the named things fail once.
func (n *node) breaks(names ...string) {
	for _, name := range names {
		n.write("/test/faults/"+name, "", 0o644)
	}
}

// run executes a command line on the node. No process outlives it.
func (n *node) run(line string) (string, error) {
	args := []string{"--map-root-user", "--mount", "--pid", "--kill-child"}
	if !n.sharedNetwork {
		args = append(args, "--net")
	}
	output, err := exec.CommandContext(n.power, "unshare", append(args, "testdata/enter", n.root, line)...).CombinedOutput()
	if err != nil {
		return string(output), fmt.Errorf("%s: %w\n%s", line, err, output)
	}
	return string(output), nil
}

func (n *node) mustRun(line string) string {
	n.t.Helper()
	output, err := n.run(line)
	n.check(err)
	return output
}

// calls returns the stand-ins' calls that hold all of the texts, oldest first.
func (n *node) calls(texts ...string) []string {
	return slices.DeleteFunc(strings.Split(n.read("/test/calls"), "\n"), func(call string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(call, text) })
	})
}

func (n *node) called(times int, texts ...string) {
	n.t.Helper()
	if calls := n.calls(texts...); len(calls) != times {
		n.t.Errorf("want %d calls with %q, got %d:\n%s", times, texts, len(calls), strings.Join(calls, "\n"))
	}
}

// entry is one of a service's records.
type entry struct{ Timestamp, Phase, Result, Stage, ErrorLine, ErrorMessage string }

func (n *node) records(service string) []entry {
	n.t.Helper()
	var entries []entry
	decoder := json.NewDecoder(strings.NewReader(n.read("/var/log/openshift/" + service + ".json")))
	decoder.DisallowUnknownFields()
	n.check(decoder.Decode(&entries))
	return entries
}

// results lists how each run of a stage ended, or of the service itself if stage is empty.
func (n *node) results(service, stage string) string {
	n.t.Helper()
	var results []string
	for _, entry := range n.records(service) {
		if entry.Stage == stage && entry.Result != "" {
			results = append(results, entry.Result)
		}
	}
	return strings.Join(results, " ")
}

func (n *node) ended(service, stage, want string) {
	n.t.Helper()
	if got := n.results(service, stage); got != want {
		n.t.Errorf("%s %s: got %q, want %q", service, stage, got, want)
	}
}
