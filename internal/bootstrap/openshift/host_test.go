package openshift_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	configv1 "github.com/openshift/api/config/v1"
	"pgregory.net/rapid"

	"slipway/internal/bootstrap/openshift"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

func file(t *testing.T, s openshift.Settings, path string) string {
	t.Helper()
	for _, file := range config(t, s).Storage.Files {
		if file.Path == path {
			return contents(t, file)
		}
	}
	t.Fatalf("there is no %s", path)
	return ""
}

// awkwardText is rich in what shells, systemd and TOML treat specially.
var awkwardText = rapid.StringOfN(rapid.RuneFrom([]rune("'\"\\$`%#;{}()[]*!&|<>=, \t\nainxé’")), 1, 20, -1)

func TestTextStaysTextInScripts(t *testing.T) {
	testutil.Property(t, 100, func(r *rapid.T) {
		s, text := settings(release.Default), awkwardText.Draw(r, "text")
		s.ReleaseImage, s.APIHost, s.InstallationDisk, s.Proxy.HTTPSProxy = text, text, text, text
		script := file(t, s, "/usr/local/lib/slipway/settings.sh") + file(t, s, "/etc/profile.d/proxy.sh") +
			`printf %s "$release_image" "$api_host" "$installation_disk" "$HTTPS_PROXY"`
		// A restricted shell without a path can run no program and write no file.
		shell := exec.Command("bash", "--restricted", "-c", script)
		shell.Env = []string{"PATH=" + t.TempDir()}
		if output, err := shell.CombinedOutput(); err != nil || string(output) != strings.Repeat(text, 4) {
			r.Fatalf("got %q, %v", output, err)
		}
	})
}

func TestTextStaysTextForSystemd(t *testing.T) {
	analyze, unit := testutil.Program(t, "systemd-analyze"), filepath.Join(t.TempDir(), "proxied.service")
	testutil.Property(t, 30, func(r *rapid.T) {
		s, text := settings(release.Default), awkwardText.Draw(r, "text")
		s.Proxy.HTTPProxy = text
		// Only a unit can be inspected, and its Environment= has the same syntax.
		environment := strings.TrimPrefix(file(t, s, "/etc/systemd/system.conf.d/10-default-env.conf"), "[Manager]\nDefault")
		if err := os.WriteFile(unit, []byte("[Unit]\nDefaultDependencies=no\n[Service]\nExecStart=/bin/true\n"+environment), 0o644); err != nil {
			r.Fatal(err)
		}
		verify := exec.Command(analyze, "verify", "--man=no", unit)
		verify.Env = []string{"SYSTEMD_LOG_LEVEL=debug", "SYSTEMD_UNIT_PATH=" + filepath.Dir(unit)}
		if dump, err := verify.Output(); !strings.Contains(string(dump), "Environment: HTTP_PROXY="+text+"\n\t") {
			r.Fatalf("%v\n%s", err, dump)
		}
	})
}

func TestTextStaysTextInRegistriesConf(t *testing.T) {
	testutil.Property(t, 100, func(r *rapid.T) {
		s, text := settings(release.Default), awkwardText.Draw(r, "text")
		s.Mirrors = []configv1.ImageDigestMirrors{{Source: text, Mirrors: []configv1.ImageMirror{configv1.ImageMirror(text)}}}
		var conf struct {
			Registry []struct {
				Prefix string
				Mirror []struct{ Location string }
			}
		}
		_, err := toml.Decode(file(t, s, "/etc/containers/registries.conf"), &conf)
		if err != nil || len(conf.Registry) != 1 || conf.Registry[0].Prefix != text || conf.Registry[0].Mirror[0].Location != text {
			r.Fatalf("got %+v, %v", conf, err)
		}
	})
}

func TestMirrorsOfOneSourceAreJoined(t *testing.T) {
	s := settings(release.Default)
	s.Mirrors = []configv1.ImageDigestMirrors{
		{Source: "example.com/ocp", Mirrors: []configv1.ImageMirror{"b.test/ocp"}, MirrorSourcePolicy: configv1.NeverContactSource},
		{Source: "*.example.org", Mirrors: []configv1.ImageMirror{"a.test"}},
		{Source: "example.com/unmirrored"},
		{Source: "example.com/ocp", Mirrors: []configv1.ImageMirror{"a.test/ocp", "b.test/ocp"}},
	}
	const want = `[[registry]] prefix = "example.com/ocp" location = "example.com/ocp" blocked = true mirror-by-digest-only = true ` +
		`[[registry.mirror]] location = "b.test/ocp" [[registry.mirror]] location = "a.test/ocp" ` +
		`[[registry]] prefix = "*.example.org" mirror-by-digest-only = true [[registry.mirror]] location = "a.test"`
	if got := file(t, s, "/etc/containers/registries.conf"); strings.Join(strings.Fields(got), " ") != want {
		t.Error(got)
	}
}

func TestFIPS(t *testing.T) {
	for _, fips := range []bool{true, false} {
		s := settings(release.Default)
		s.FIPS = fips
		var machineConfig struct{ Spec struct{ FIPS bool } }
		err := json.Unmarshal([]byte(file(t, s, "/etc/ignition-machine-config-encapsulated.json")), &machineConfig)
		if err != nil || machineConfig.Spec.FIPS != fips {
			t.Errorf("fips %t: got %+v, %v", fips, machineConfig, err)
		}
	}
}

func TestOnlyRootReadsCredentials(t *testing.T) {
	s := settings(release.Default)
	s.PullSecret, s.Proxy.HTTPProxy = []byte("hunter2"), "http://user:hunter2@proxy.example.com"
	var holders int
	for _, file := range config(t, s).Storage.Files {
		if strings.Contains(contents(t, file), "hunter2") {
			if holders++; *file.Mode != 0o600 {
				t.Errorf("%s has mode %o", file.Path, *file.Mode)
			}
		}
	}
	if holders != 3 {
		t.Errorf("%d files hold the credentials, want the pull secret and two for the proxy", holders)
	}
}
