// Package cli_test runs the real command, as users and their scripts do.
package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/vincent-petithory/dataurl"

	"slipway/internal/cli"
)

// config has three masters and one worker. Every script finds it in demo/.
const config = `apiVersion: v1
baseDomain: example.com
metadata:
  name: demo
compute:
- name: worker
  replicas: 1
platform:
  none: {}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
`

func TestMain(m *testing.M) {
	command := func() { os.Exit(cli.Main()) }
	testscript.Main(m, map[string]func(){"slipway": command, "openshift-install": command})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               func(env *testscript.Env) error { return writeConfig(filepath.Join(env.WorkDir, "demo"), config) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "unpack": unpack, "mode": mode, "remember": remember,
		},
	})
}

func writeConfig(dir, text string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "install-config.yaml"), []byte(text), 0o600)
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// exits CODE PROGRAM ARG... runs a program, which must end with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(exitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
		ts.Fatalf("the exit code is %s, want %s", got, args[0])
	}
}

// replace FILE OLD NEW edits a file. In NEW, \n stands for a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%q is not in %s", args[1], args[0])
	}
	text = strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// unpack IGNITION DIR writes the files of an Ignition config under a new directory.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	files, err := ignitionFiles(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(os.Mkdir(ts.MkAbs(args[1]), 0o700))
	for path, data := range files {
		path = filepath.Join(ts.MkAbs(args[1]), path)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		ts.Check(os.WriteFile(path, data, 0o600))
	}
}

// mode OCTAL FILE checks a file's permissions.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[1]))
	ts.Check(err)
	if got := fmt.Sprintf("%04o", info.Mode().Perm()); got != args[0] {
		ts.Fatalf("the mode is %s, want %s", got, args[0])
	}
}

// remember NAME FILE [FIELD] sets a variable to a file's content, or to a field of a JSON file.
func remember(ts *testscript.TestScript, _ bool, args []string) {
	value := ts.ReadFile(args[1])
	if len(args) == 3 {
		var fields map[string]json.RawMessage
		ts.Check(json.Unmarshal([]byte(value), &fields))
		ts.Check(json.Unmarshal(fields[args[2]], &value))
	}
	ts.Setenv(args[0], value)
}

// ignitionFiles returns the files in a config, which Ignition's validator must accept without a warning.
func ignitionFiles(path string) (map[string][]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, report, err := ignitionconfig.Parse(data)
	if err != nil || len(report.Entries) > 0 {
		return nil, errors.Join(fmt.Errorf("%s: %s", path, report), err)
	}
	files := map[string][]byte{}
	for _, file := range parsed.Storage.Files {
		content, err := dataurl.DecodeString(*file.Contents.Source)
		if err != nil {
			return nil, err
		}
		files[file.Path] = content.Data
	}
	return files, nil
}
