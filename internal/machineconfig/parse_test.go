package machineconfig_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/machineconfig"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"

func gzipped(data []byte) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return "data:;base64," + base64.StdEncoding.EncodeToString(buffer.Bytes())
}

func TestParseFindings(t *testing.T) {
	file := func(fields string) string {
		return files("{path: /etc/a, contents: {source: 'data:,a'}, " + fields + "}")
	}
	contents := func(fields string) string { return files("{path: /etc/a, contents: {" + fields + "}}") }
	at := func(path string) string { return files("{path: " + path + ", contents: {source: 'data:,a'}}") }
	unit := func(fields string) string { return ignition("3.2.0", "systemd: {units: [{"+fields+"}]}") }
	user := func(fields string) string { return ignition("3.2.0", "passwd: {users: [{"+fields+"}]}") }
	hash := fmt.Sprintf("verification: {hash: sha256-%x}", sha256.Sum256([]byte("a")))

	for name, c := range map[string]struct {
		spec string
		want []string
	}{
		"no config":       {spec: "kernelArguments: [a], kernelType: realtime, extensions: [usbguard]"},
		"null config":     {spec: "config: null"},
		"empty leftovers": {spec: ignition("3.1.0", "networkd: {}, passwd: null, storage: {files: []}")},
		"octal mode":      {spec: file("mode: 0755")},
		"gzip and hash":   {spec: contents("compression: gzip, source: '" + gzipped([]byte("a")) + "', " + hash)},
		"/usr/local":      {spec: at("/usr/local/bin/a")},
		"/usrdata":        {spec: at("/usrdata/a")},
		"keys":            {spec: user(`name: core, sshAuthorizedKeys: ["# ops\n` + publicKey + `\n"]`)},

		"config as text":    {"config: text", []string{"error spec.config: is not a mapping"}},
		"no version":        {"config: {}", []string{"error ignition.version: is missing"}},
		"misplaced version": {"config: {version: 3.2.0}", []string{"error ignition.version: is missing; indent"}},
		"short version":     {ignition("3.2", ""), []string{"error ignition.version: is not a supported"}},
		"future version":    {ignition("3.6.0", ""), []string{"error ignition.version: is not a supported"}},
		"misspelt key":      {file("mdoe: 420"), []string{"error storage.files[0].mdoe: is not an Ignition field, so it would be ignored; did you mean mode?"}},
		"misplaced key": {
			ignition("3.5.0", "files: [{path: /a}]"),
			[]string{"error files: is not an Ignition field, so it would be ignored; check its indentation: there is a field spec.config.storage.files"},
		},
		"letter case":     {file("Mode: 420"), []string{"warning storage.files[0].Mode: is in the wrong letter case"}},
		"spec 2 leftover": {file("filesystem: root"), []string{"warning storage.files[0].filesystem: has no effect"}},
		"Butane":          {contents("inline: a"), []string{"error storage.files[0].contents.inline: is Butane's"}},
		"newer key": {
			ignition("3.2.0", "kernelArguments: {shouldExist: [a]}"),
			[]string{"error kernelArguments: is newer than this config's Ignition version, so it would be ignored; set ignition.version to 3.3.0"},
		},
		"wrong types": {
			file("mode: '0644', overwrite: 1"),
			[]string{"error storage.files[0].mode: is text; make it a whole number", "error storage.files[0].overwrite: is a whole number"},
		},
		"networkd":   {ignition("2.2.0", "networkd: {units: [{name: a.network}]}"), []string{"error networkd: is not supported"}},
		"filesystem": {ignition("2.2.0", "storage: {files: [{path: /a, filesystem: var}]}"), []string{"error storage.files[0].filesystem: must be root"}},
		"spec 2 append": {
			ignition("2.2.0", "storage: {files: [{path: /a, filesystem: root, append: true}]}"), []string{"error storage.files[0].append: is not supported"},
		},
		"spec 2 user": {ignition("2.2.0", "passwd: {users: [{name: bob}]}"), []string{"error passwd.users[0].name: must be core", "warning passwd.users[0]"}},

		"relative path": {at("etc/a"), []string{"error storage.files[0].path: path not absolute; start it with /"}},
		"Ignition's own words": {
			ignition("3.5.0", "storage: {filesystems: [{device: /dev/a, format: ntfs}]}"),
			[]string{`error storage.filesystems[0].format: invalid filesystem format; see "slipway explain mc.spec.config.storage.filesystems.format"`},
		},
		"read-only": {at("/usr/bin/a"), []string{"error storage.files[0].path: is in the read-only part"}},
		"long path": {at(strings.Repeat("/a", 2048)), []string{"error storage.files[0].path: is longer than Linux's limit"}},
		"many links": {
			ignition("3.5.0", "storage: {links: ["+strings.Repeat("{path: /a},", machineconfig.MaxLinks+1)+"]}"), []string{"error storage.links: has more than the limit"},
		},
		"many partitions": {
			ignition("3.5.0", "storage: {disks: [{device: /a, partitions: ["+strings.Repeat("{label: a},", 1001)+"]}]}"),
			[]string{"error storage.disks[0].partitions: has more than the limit"},
		},
		"above a served file": {at("/etc/kubernetes"), []string{"error storage.files[0].path: is a directory that every node needs"}},
		"spec 2 path":         {spec: ignition("2.2.0", "storage: {directories: [{path: /etc//a/, filesystem: root}]}")},
		"force file":          {at(machineconfig.ForceFile), []string{"error storage.files[0].path: is the daemon's force file"}},
		"served file":         {at("/etc/kubernetes/kubeconfig"), []string{"error storage.files[0].path: is written by the config server"}},
		"repeated file":       {files("{path: /a}, {path: /a}"), []string{"error storage.files[1]: duplicate entry"}},
		"append":              {file("append: [{source: 'data:,b'}]"), []string{"error storage.files[0].append: is not supported"}},
		"mode 644":            {file("mode: 644"), []string{"error storage.files[0].mode: is the decimal 644, that is 01204"}},
		"mode 400":            {file("mode: 400"), []string{"warning storage.files[0].mode: is the decimal 400, that is 0620; if you mean 0400, write that in YAML, or 256"}},
		"setuid":              {file("mode: 04755"), []string{"error storage.files[0].mode: is outside 0 to 0777"}},

		"empty source": {contents("source: ''"), []string{"error storage.files[0].contents.source: is empty"}},
		"remote":       {contents("source: 'https://example.com/a'"), []string{"error storage.files[0].contents.source: is not a data: URL"}},
		"substitution": {contents("source: 'data:;base64,$(cat a)'"), []string{"error storage.files[0].contents.source: holds a variable"}},
		"wrapped":      {contents(`source: "data:;base64,YWFh\nYWFh"`), []string{"error storage.files[0].contents.source: holds spaces or line breaks"}},
		"not base64":   {contents("source: 'data:;base64,YQ'"), []string{"error storage.files[0].contents.source: is not base64"}},
		"not gzip":     {contents("source: 'data:,a', compression: gzip"), []string{"error storage.files[0].contents.compression: is gzip, but"}},
		"wrong hash":   {contents("source: 'data:,b', " + hash), []string{"error storage.files[0].contents.verification.hash: does not match"}},
		"too large": {
			files(fmt.Sprintf("{path: /a, contents: &a {compression: gzip, source: '%s'}}, {path: /b, contents: *a}, {path: /c, contents: *a}",
				gzipped(make([]byte, machineconfig.MaxContentSize/2+1)))),
			[]string{"error storage.files[1].contents.source: expands past the limit of 64 MiB"},
		},

		"unit name":   {unit("name: a"), []string{"error systemd.units[0].name: invalid systemd unit extension"}},
		"unit escape": {spec: unit(`name: 'a\x2db@c:1.mount'`)},
		"unit space":  {unit("name: a b.service"), []string{"warning systemd.units[0].name: has a character"}},
		"unit path":   {unit("name: ../a.service"), []string{"error systemd.units[0].name: holds a /"}},
		"unit syntax": {unit(`name: a.service, contents: "[Unit]\nAfter\n"`), []string{"error systemd.units[0].contents: is not in systemd's unit syntax"}},
		"no section":  {unit(`name: a.service, dropins: [{name: a.conf, contents: "Nice=1"}]`), []string{"warning systemd.units[0].dropins[0].contents: has no [Section]"}},
		"section": {
			unit(`name: a.service, contents: "[Servce]\nNice=1"`),
			[]string{"warning systemd.units[0].contents: has a section that systemd ignores: Servce; did you mean Service?"},
		},
		"other user":  {user("name: bob"), []string{"warning passwd.users[0]: is more than the user core"}},
		"broken key":  {user("name: core, sshAuthorizedKeys: [ssh-rsa AAAA]"), []string{"warning passwd.users[0].sshAuthorizedKeys[0]: is not an SSH public key"}},
		"private key": {user("name: core, sshAuthorizedKeys: [BEGIN PRIVATE KEY]"), []string{"error passwd.users[0].sshAuthorizedKeys[0]: holds a private key"}},
		"kernel type": {"kernelType: real-time", []string{"error spec.kernelType: is not a kernel type; did you mean realtime?"}},
		"extension":   {"extensions: [vim]", []string{"error spec.extensions[0]: is not a supported extension"}},
	} {
		t.Run(name, func(t *testing.T) {
			configs, findings := parse(t, manifest("a", "worker", c.spec))
			expect(t, findings, c.want...)
			if kept := len(configs) == 1; kept != (findings.Err() == nil) {
				t.Errorf("kept = %v with %v", kept, findings)
			}
			for _, finding := range findings {
				if finding.Line != 5 {
					t.Errorf("%v is not on line 5", finding)
				}
			}
		})
	}
}

func TestFindingsQuoteNoContents(t *testing.T) {
	_, findings := parse(t, manifest("a", "worker", ignition("3.5.0", `
  storage: {files: [{path: /a, contents: {source: "data:hunter2 hunter2,"}}], luks: [{name: a, device: /a, keyFile: {source: "data:,hunter2 ü"}}]},
  systemd: {units: [{name: a.service, contents: "[Service] hunter2\nhunter2\n"}]}`)))
	if len(findings) != 4 || strings.Contains(findings.Error(), "hunter2") {
		t.Errorf("got:\n%v", findings)
	}
}

func TestSpec2MeansTheSameAsSpec3(t *testing.T) {
	configs := mustParse(t, manifest("old", "worker", ignition("2.2.0", `
  storage: {files: [{filesystem: root, path: /a, mode: 384}, {filesystem: root, path: /b}, {filesystem: root, path: /a, contents: {source: "data:,a"}}]},
  systemd: {units: [{name: a.service, mask: true, dropins: [{name: a.conf}]}, {name: a.service, enable: true, dropins: [{name: b.conf}]}]},
  passwd: {users: [{name: core, sshAuthorizedKeys: [a, b]}, {name: core, sshAuthorizedKeys: [b, c]}]}`)),
		manifest("new", "worker", ignition("3.5.0", `
  storage: {files: [{path: /b, contents: {source: "data:,"}}, {path: /a, contents: {source: "data:,a"}}]},
  systemd: {units: [{name: a.service, enabled: true, dropins: [{name: a.conf}, {name: b.conf}]}]},
  passwd: {users: [{name: core, sshAuthorizedKeys: [a, b, c]}]}`)))
	if diff := cmp.Diff(configs[1].Ignition, configs[0].Ignition); diff != "" {
		t.Error(diff)
	}
}

func TestFromObjectNamesTheObject(t *testing.T) {
	object := mustParse(t, manifest("50-net", "worker", ""))[0].Object
	object.Spec.Config.Raw = []byte(`{"ignition":{"version":"2.2.0"},"networkd":{"units":[{"name":"a.network"}]}}`)
	_, findings := machineconfig.FromObject(object)
	if want := "MachineConfig 50-net: spec.config.networkd: is not supported"; !strings.HasPrefix(findings.Error(), want) {
		t.Errorf("got %v, want %s", findings, want)
	}
}
