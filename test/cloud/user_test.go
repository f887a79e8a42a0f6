package cloud_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"slipway/internal/platform"
	"slipway/internal/testutil/cloudtest"
)

const (
	registryAuth = "ZHVtbXk6cGFzc3dvcmQ="
	logFile      = ".openshift_install.log"
	// commandLimit is far more than any command needs, and far less than a destroy would go on trying.
	commandLimit = 3 * time.Minute
)

// user runs commands in one install directory, with none of this machine's settings.
type user struct {
	testing.TB
	cloud cloudtest.Cloud
	dir   string
	// home also holds the file of boot images.
	home string
}

func userIn(tb testing.TB, cloud cloudtest.Cloud, dir string) *user {
	tb.Helper()
	u := &user{TB: tb, cloud: cloud, dir: dir, home: tb.TempDir()}
	check(os.WriteFile(u.bootImages(), cloud.BootImages(), 0o600))
	return u
}

// newUser has a directory with only an install-config.
func newUser(tb testing.TB, cloud cloudtest.Cloud, name string, shape cloudtest.Shape) *user {
	tb.Helper()
	u := userIn(tb, cloud, tb.TempDir())
	u.write("install-config.yaml", []byte("apiVersion: v1\nbaseDomain: "+cloudtest.BaseDomain+"\nmetadata: {name: "+name+"}\n"+
		`pullSecret: '{"auths":{"registry.example.com":{"auth":"`+registryAuth+`"}}}'`+"\n"+cloud.InstallConfig(shape)))
	return u
}

// seeded returns an account that has what a shape needs.
func (s subject) seeded(tb testing.TB, shape cloudtest.Shape) cloudtest.Cloud {
	tb.Helper()
	cloud := s.start(tb)
	if shape.SharedNetwork {
		cloud.SeedNetwork()
	}
	return cloud
}

func (u *user) bootImages() string { return filepath.Join(u.home, "boot-images.json") }

func (u *user) env() []string {
	return append(u.cloud.Env(), "HOME="+u.home, "SLIPWAY_BOOT_IMAGES="+u.bootImages())
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name string, data []byte) { check(os.WriteFile(u.path(name), data, 0o600)) }

// copyDir keeps the files' modes.
func (u *user) copyDir() string {
	to := u.TempDir()
	check(exec.CommandContext(u.Context(), "cp", "-pR", u.dir+"/.", to).Run())
	return to
}

// files returns the text of each file in the directory, but for the log and the state.
func (u *user) files() map[string]string {
	files := map[string]string{}
	check(fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			files[name] = string(must(os.ReadFile(u.path(name))))
		}
		return err
	}))
	return files
}

func (u *user) infraID() string {
	var identity platform.Identity
	check(json.Unmarshal(must(os.ReadFile(u.path("metadata.json"))), &identity))
	return identity.InfraID
}

// outcome is what a command did.
type outcome struct {
	err            error
	stdout, stderr string
	calls          []cloudtest.Call
}

// try runs a command, and kills it if the context ends first. Whatever else happens, it may give away no secret and ask no other host.
func (u *user) try(ctx context.Context, words string) outcome {
	u.Helper()
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "slipway", strings.Fields(words)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.dir, u.env(), &stdout, &stderr
	u.cloud.Faults().Take()
	err := cmd.Run()
	done := outcome{err, stdout.String(), stderr.String(), u.cloud.Faults().Take()}
	u.expectDiscretion(done)
	return done
}

func (u *user) expectDiscretion(done outcome) {
	u.Helper()
	secrets := append(u.cloud.Secrets(), registryAuth, "PRIVATE KEY")
	if password, err := os.ReadFile(u.path("auth/kubeadmin-password")); err == nil {
		secrets = append(secrets, strings.TrimSpace(string(password)))
	}
	log, _ := os.ReadFile(u.path(logFile)) // Not every command writes one.
	for _, secret := range secrets {
		if strings.Contains(done.stdout+done.stderr+string(log), secret) {
			u.Fatalf("the output or the log has the secret %q", secret)
		}
	}
	for _, host := range u.cloud.Proxy().Refused() {
		if !strings.HasPrefix(host, "api.") || !strings.HasSuffix(host, cloudtest.BaseDomain) {
			u.Fatalf("a command asked for %s", host)
		}
	}
}

// run runs a command that must succeed.
func (u *user) run(words string) outcome {
	u.Helper()
	done := u.try(u.Context(), words)
	if done.err != nil {
		u.Fatalf("slipway %s: %v\n%s", words, done.err, done.stderr)
	}
	return done
}

// runReadOnly runs a command that must succeed without a mutating call.
func (u *user) runReadOnly(words string) outcome {
	u.Helper()
	done := u.run(words)
	if mutations := cloudtest.Mutations(done.calls); len(mutations) > 0 {
		u.Fatalf("slipway %s made the calls %v", words, mutations)
	}
	return done
}

func decode[T any](done outcome) (value T) {
	check(json.Unmarshal([]byte(done.stdout), &value))
	return value
}
