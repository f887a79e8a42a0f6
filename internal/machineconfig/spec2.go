package machineconfig

import (
	"maps"
	"path"
	"regexp"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/shared/errors"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/coreos/vcontext/report"
)

var spec2Versions = []string{"2.0.0", "2.1.0", "2.2.0"}

// rewriteSpec2 turns a JSON tree of spec 2 into one of spec 3, whose version it
// returns. Every list item keeps its index, so findings point at the right line.
func (c *checker) rewriteSpec2(tree map[string]any) string {
	const version = "3.0.0"
	mapping(tree, "ignition")["version"] = version
	rename(mapping(mapping(tree, "ignition"), "config"), "append", "merge")

	for _, list := range []string{"files", "directories", "links"} {
		for field, node := range items(tree, "storage", list) {
			if node["filesystem"] != "root" {
				c.fail(field+".filesystem", "must be root in spec 2", "set filesystem: root")
			}
			delete(node, "filesystem")
			// Only spec 3 insists on a path's shortest form.
			if written, _ := node["path"].(string); written != "" {
				node["path"] = path.Clean(written)
			}
		}
	}
	for _, file := range items(tree, "storage", "files") {
		rewriteSpec2File(file)
	}
	for field, filesystem := range items(tree, "storage", "filesystems") {
		if filesystem["name"] != "root" {
			c.fail(field+".name", "must be root in spec 2", "use spec 3 to add a filesystem")
		}
		maps.Copy(filesystem, mapping(filesystem, "mount"))
		delete(filesystem, "mount")
		delete(filesystem, "name")
	}
	for _, unit := range items(tree, "systemd", "units") {
		if unit["enable"] == true && unit["enabled"] == nil {
			unit["enabled"] = true
		}
		delete(unit, "enable")
	}
	for field, user := range items(tree, "passwd", "users") {
		if user["name"] != coreUser {
			c.fail(field+".name", "must be core in spec 2", "give the keys to the user core")
		}
	}
	return version
}

func rewriteSpec2File(file map[string]any) {
	if file["contents"] == nil {
		file["contents"] = map[string]any{}
	}
	// In spec 2, a file without a source is empty.
	if contents := mapping(file, "contents"); contents != nil && (contents["source"] == nil || contents["source"] == "") {
		contents["source"] = "data:,"
	}
	if file["append"] == true {
		file["append"] = []any{file["contents"]}
	} else {
		delete(file, "append")
	}
}

func rename(tree map[string]any, from, to string) {
	if value, found := tree[from]; found {
		tree[to] = value
		delete(tree, from)
	}
}

var repeatable = regexp.MustCompile(`^(storage\.files|systemd\.units|passwd\.users)\[`)

// isRepeat reports whether an entry objects to a repeat that spec 2 allows.
func isRepeat(entry report.Entry) bool {
	return entry.Message == ignition.ErrDuplicate.Error() && repeatable.MatchString(fieldPath("", entry))
}

// foldRepeats keeps the last of each file, unit and user, with the drop-ins and SSH keys of all.
func foldRepeats(config types.Config) types.Config {
	dropins := map[string][]types.Dropin{}
	for _, unit := range config.Systemd.Units {
		dropins[unit.Name] = append(dropins[unit.Name], unit.Dropins...)
	}
	var keys []types.SSHAuthorizedKey
	for _, user := range config.Passwd.Users {
		keys = append(keys, user.SSHAuthorizedKeys...)
	}

	config.Storage.Files = lastOfEach(config.Storage.Files, types.File.Key)
	config.Systemd.Units = lastOfEach(config.Systemd.Units, types.Unit.Key)
	for i, unit := range config.Systemd.Units {
		config.Systemd.Units[i].Dropins = lastOfEach(dropins[unit.Name], types.Dropin.Key)
	}
	config.Passwd.Users = lastOfEach(config.Passwd.Users, types.PasswdUser.Key)
	for i := range config.Passwd.Users {
		config.Passwd.Users[i].SSHAuthorizedKeys = lastOfEach(keys, func(key types.SSHAuthorizedKey) string { return string(key) })
	}
	return config
}

func lastOfEach[T any](list []T, key func(T) string) []T {
	var kept []T
	seen := map[string]bool{}
	for _, item := range slices.Backward(list) {
		if !seen[key(item)] {
			seen[key(item)] = true
			kept = append(kept, item)
		}
	}
	slices.Reverse(kept)
	return kept
}
