package disk

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/util"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/moby/sys/user"
	"k8s.io/utils/ptr"

	"slipway/internal/machineconfig"
)

const (
	unitDir = "/etc/systemd/system/"
	keyFile = "/home/core/.ssh/authorized_keys.d/ignition"
)

// layout is all the paths that a config decides, and what they hold.
type layout map[string]entry

// layoutOf puts things where Ignition does at a first boot.
func (d Disk) layoutOf(config machineconfig.Config) layout {
	paths := layout{}
	for _, file := range config.Ignition.Storage.Files {
		wanted, err := d.fileEntry(file)
		if err != nil {
			wanted.fault = fmt.Errorf("%s: %w", file.Path, err)
		}
		paths[file.Path] = wanted
	}
	text := func(contents string) entry { return entry{Exists: true, Data: []byte(contents), Mode: 0o644} }
	for _, unit := range config.Ignition.Systemd.Units {
		if util.IsTrue(unit.Mask) {
			paths[unitDir+unit.Name] = entry{Exists: true, Link: os.DevNull}
		} else if util.NotEmpty(unit.Contents) {
			paths[unitDir+unit.Name] = text(*unit.Contents)
		}
		for _, dropin := range unit.Dropins {
			if dropin.Contents != nil {
				paths[unitDir+unit.Name+".d/"+dropin.Name] = text(*dropin.Contents)
			}
		}
	}
	if core := coreUser(config); len(core.SSHAuthorizedKeys) > 0 {
		var keys strings.Builder
		for _, key := range core.SSHAuthorizedKeys {
			fmt.Fprintln(&keys, key)
		}
		account, err := d.account(core.Name)
		paths[keyFile] = entry{Exists: true, Data: []byte(keys.String()), Mode: 0o600, UID: account.Uid, GID: account.Gid, fault: err}
	}
	return paths
}

func coreUser(config machineconfig.Config) types.PasswdUser {
	users := config.Ignition.Passwd.Users
	if i := slices.IndexFunc(users, func(u types.PasswdUser) bool { return u.Name == "core" }); i >= 0 {
		return users[i]
	}
	return types.PasswdUser{}
}

func (d Disk) fileEntry(file types.File) (wanted entry, err error) {
	wanted = entry{Exists: true, Mode: fs.FileMode(ptr.Deref(file.Mode, 0o644)), anyData: file.Contents.Source == nil}
	wanted.UID, wanted.GID = ptr.Deref(file.User.ID, 0), ptr.Deref(file.Group.ID, 0)
	if util.NotEmpty(file.User.Name) {
		account, err := d.account(*file.User.Name)
		if err != nil {
			return wanted, err
		}
		wanted.UID = account.Uid
	}
	if util.NotEmpty(file.Group.Name) {
		groups, err := user.ParseGroupFileFilter(d.path("/etc/group"), func(g user.Group) bool { return g.Name == *file.Group.Name })
		if len(groups) == 0 {
			return wanted, cmp.Or(err, fmt.Errorf("the node has no group %q; name one that it has, or give an id", *file.Group.Name))
		}
		wanted.GID = groups[0].Gid
	}
	if !wanted.anyData {
		wanted.Data, err = machineconfig.Contents(file)
	}
	return wanted, err
}

func (d Disk) account(name string) (user.User, error) {
	users, err := user.ParsePasswdFileFilter(d.path("/etc/passwd"), func(u user.User) bool { return u.Name == name })
	if len(users) == 0 {
		return user.User{}, cmp.Or(err, fmt.Errorf("the node has no user %q; name one that it has, or give an id", name))
	}
	return users[0], nil
}

func (l layout) paths() []string { return slices.Sorted(maps.Keys(l)) }
