// Package openshift makes the programs, units and host files with which a
// bootstrap node starts an OpenShift or OKD release.
//
// The node's programs are the shell files under node/, and those under inplace/
// for a single node that installs itself. They are the same for every cluster,
// apart from bootkube.sh, which is written from a table of steps, and the one
// file of settings that they all read.
package openshift

import (
	"cmp"
	"embed"
	"io/fs"
	"net/netip"
	"path"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/bootstrap"
	"slipway/internal/release"
)

// Settings is all that a bootstrap node's programs need to know about the cluster.
type Settings struct {
	// ReleaseImage is the release's pull spec.
	ReleaseImage string
	Version      release.Version

	APIHost, InternalAPIHost string
	// NodeIP, if valid, is the one address that the node's kubelet uses.
	NodeIP      netip.Addr
	IPv6Primary bool

	PullSecret []byte
	Mirrors    []configv1.ImageDigestMirrors
	Proxy      configv1.ProxyStatus
	// TrustBundle holds more certificates to trust, in PEM.
	TrustBundle string
	FIPS        bool

	// InstallationDisk, if set, makes the node install itself there, as the cluster's only master.
	InstallationDisk string
}

func (s Settings) inPlace() bool { return s.InstallationDisk != "" }

const (
	binDir = "/usr/local/bin/"
	libDir = "/usr/local/lib/slipway/"
)

//go:embed node inplace
var static embed.FS

// homes says where each directory of static files goes on the node.
var homes = map[string]struct {
	dir  string
	mode fs.FileMode
}{
	"bin":        {binDir, 0o555},
	"lib":        {libDir, 0o644},
	"etc":        {"/etc/", 0o644},
	"generators": {"/etc/systemd/system-generators/", 0o555},
}

// Config returns a bootstrap node's files and units. They expect the manifests,
// tls/, auth/ and the overrides patch in bootstrap.AssetDir, which the caller adds.
func Config(s Settings) (ignition.Config, error) {
	config := bootstrap.Config()
	script, scriptErr := bootkubeScript(s)
	host, hostErr := hostFiles(s)
	config.Storage.Files = append([]ignition.File{
		bootstrap.File(binDir+"bootkube.sh", 0o555, script),
		bootstrap.File(libDir+"settings.sh", 0o644, settingsScript(s)),
	}, host...)
	config.Systemd.Units = []ignition.Unit{
		bootstrap.Unit("systemd-journal-gatewayd.socket", "", true),
		// OKD's boot image would otherwise update itself and reboot.
		{Name: "zincati.service", Mask: new(true)},
	}
	err := cmp.Or(scriptErr, hostErr, addStatic(&config, "node"))
	if err == nil && s.inPlace() {
		err = addStatic(&config, "inplace")
	}
	return config, err
}

// addStatic adds a tree of static files. A unit is enabled if it says what wants it.
func addStatic(config *ignition.Config, tree string) error {
	return fs.WalkDir(static, tree, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := static.ReadFile(file)
		kind, name, _ := strings.Cut(strings.TrimPrefix(file, tree+"/"), "/")
		if home, ok := homes[kind]; ok {
			config.Storage.Files = append(config.Storage.Files, bootstrap.File(path.Join(home.dir, name), home.mode, data))
		} else {
			config.Systemd.Units = append(config.Systemd.Units, bootstrap.Unit(name, string(data), strings.Contains(string(data), "[Install]")))
		}
		return err
	})
}
