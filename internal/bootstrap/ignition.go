// Package bootstrap builds the Ignition configs that machines first boot from.
package bootstrap

import (
	"encoding/base64"
	"io/fs"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
)

// AssetDir is where the bootstrap node keeps the manifest directories and what goes with them.
const AssetDir = "/opt/openshift/"

// Config returns an empty config, in the spec version that every supported boot image reads.
func Config() ignition.Config {
	return ignition.Config{Ignition: ignition.Ignition{Version: ignition.MaxVersion.String()}}
}

// File is a file of root's that replaces whatever the image has at its path.
func File(path string, mode fs.FileMode, data []byte) ignition.File {
	return ignition.File{
		Node: ignition.Node{Path: path, Overwrite: new(true), User: ignition.NodeUser{Name: new("root")}},
		FileEmbedded1: ignition.FileEmbedded1{
			Mode:     new(int(mode.Perm())),
			Contents: inline(data),
		},
	}
}

// Unit is a systemd unit. One that is not enabled is left as the image's presets have it.
func Unit(name, contents string, enabled bool) ignition.Unit {
	unit := ignition.Unit{Name: name}
	if contents != "" {
		unit.Contents = &contents
	}
	if enabled {
		unit.Enabled = &enabled
	}
	return unit
}

// CoreUser authorises SSH keys for the user "core", each once.
func CoreUser(keys ...string) ignition.PasswdUser {
	user := ignition.PasswdUser{Name: "core"}
	for _, key := range keys {
		if key := ignition.SSHAuthorizedKey(key); key != "" && !slices.Contains(user.SSHAuthorizedKeys, key) {
			user.SSHAuthorizedKeys = append(user.SSHAuthorizedKeys, key)
		}
	}
	return user
}

func inline(data []byte) ignition.Resource {
	return ignition.Resource{Source: new("data:text/plain;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(data))}
}
