package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// user runs commands in one install directory, with a home of their own and none of this machine's settings.
type user struct {
	*testing.T
	dir     string
	program string
	env     []string
}

func newUser(t *testing.T, config string) *user {
	t.Helper()
	u := &user{T: t, dir: t.TempDir(), program: "slipway"}
	u.setenv("HOME", t.TempDir())
	u.setenv("PATH", os.Getenv("PATH"))
	if config != "" {
		u.write("install-config.yaml", config)
	}
	return u
}

func (u *user) setenv(name, value string) { u.env = append(u.env, name+"="+value) }

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) read(name string) string { return string(must(os.ReadFile(u.path(name)))) }

func (u *user) write(name, text string) {
	u.Helper()
	u.check(os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	u.check(os.WriteFile(u.path(name), []byte(text), 0o600))
}

func (u *user) replace(name, old, replacement string) {
	u.Helper()
	printed{u.T, u.read(name)}.has(old)
	u.write(name, strings.Replace(u.read(name), old, replacement, 1))
}

func (u *user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// command takes words without spaces in one string, and any others after it.
func (u *user) command(words string, more ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), u.program, append(strings.Fields(words), more...)...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// outcome is what a command printed: on standard error, and on standard output.
type outcome struct {
	printed
	stdout printed
}

func (u *user) run(code int, words string, more ...string) outcome {
	u.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(words, more...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if got := exitCode(cmd.Run()); got != code {
		u.Fatalf("%s: the exit code is %d, want %d:\n%s%s", cmd, got, code, &stdout, &stderr)
	}
	return outcome{printed{u.T, stderr.String()}, printed{u.T, stdout.String()}}
}

type printed struct {
	t    *testing.T
	text string
}

func (p printed) has(parts ...string) printed {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(p.text, part) {
			p.t.Fatalf("%q is not in:\n%s", part, p.text)
		}
	}
	return p
}

func (p printed) lacks(parts ...string) printed {
	p.t.Helper()
	for _, part := range parts {
		if strings.Contains(p.text, part) {
			p.t.Fatalf("%q is in:\n%s", part, p.text)
		}
	}
	return p
}

// shipped returns all the files of bootstrap.ign as one text.
func (u *user) shipped() printed {
	var all strings.Builder
	for _, data := range must(ignitionFiles(u.path("bootstrap.ign"))) {
		all.Write(data)
	}
	return printed{u.T, all.String()}
}

const localConfig = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: demo}\nplatform: {local: {}}\n"
