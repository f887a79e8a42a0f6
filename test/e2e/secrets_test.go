//go:build e2e && linux

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	registryPassword = "marker/of+the=install-config"
	manifestSecret   = "marker/of+a=manifest"
	journalPassword  = "marker-of-a-journal"
)

func (c cluster) plantSecrets() {
	auth := base64.StdEncoding.EncodeToString([]byte("me:" + registryPassword))
	c.write("install-config.yaml", c.read("install-config.yaml")+fmt.Sprintf(`pullSecret: '{"auths": {"registry.example.test": {"auth": %q}}}'`+"\n", auth))
	c.write("manifests/keys.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: keys, namespace: default}\nstringData: {key: "+manifestSecret+"}\n")
}

// testHealthyBundle needs a cluster that was made after plantSecrets, and still has its bootstrap node.
func testHealthyBundle(c cluster) {
	c.ssh("master-0", fmt.Sprintf("echo planted: %s %s https://me:%s@proxy.example.test | sudo systemd-cat", registryPassword, manifestSecret, journalPassword))
	c.eventually("the journal", prints("1", func() *exec.Cmd { return c.command("ssh", "master-0", "--", "sudo journalctl | grep -c planted:") }))
	c.slipway("gather", "bootstrap")
	report := c.analyze()
	if len(report.Causes)+len(report.Notes) > 0 {
		c.Error(report)
	}

	files, err := unpack(strings.NewReader(c.read(filepath.Base(report.Bundle))))
	if err != nil || !strings.Contains(fmt.Sprint(files), "planted:") {
		c.Fatalf("the bundle lacks the journal's line (%v)", err)
	}
	files["the log"] = c.read(".openshift_install.log")
	for name, contents := range files {
		for _, form := range spellings(registryPassword, manifestSecret, journalPassword) {
			if strings.Contains(contents, form) {
				c.Errorf("%s holds %s", name, form)
			}
		}
	}
}

// spellings are the secrets plain, percent-encoded, and in base64 at each alignment.
func spellings(secrets ...string) []string {
	var all []string
	for _, secret := range secrets {
		all = append(all, secret, url.QueryEscape(secret), url.PathEscape(secret))
		for skip := range 3 {
			rest := secret[skip:]
			all = append(all, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
		}
	}
	return all
}

// unpack returns a bundle's files, decompressed.
func unpack(bundle io.Reader) (map[string]string, error) {
	inflated, err := gzip.NewReader(bundle)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for archive := tar.NewReader(inflated); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		var file io.Reader = archive
		if err == nil && strings.HasSuffix(header.Name, ".gz") {
			file, err = gzip.NewReader(archive)
		}
		if err != nil {
			return nil, err
		}
		contents, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		files[header.Name] = string(contents)
	}
}
