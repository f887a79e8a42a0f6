package machineconfig

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	operatorv1 "github.com/openshift/api/operator/v1"
)

// Difference is one thing that differs between two rendered configs. It holds no contents.
type Difference struct {
	// What is such as "file /etc/chrony.conf" or "kernelArguments".
	What string `json:"what"`
	// How is added, removed or changed.
	How string `json:"how"`
	Effect
}

// Update is what a running node must do to go from one config to another.
type Update struct {
	// Cost is the greatest of the differences'.
	Cost        Cost         `json:"cost"`
	Differences []Difference `json:"differences"`
}

// Steps are those that the differences call for, each once. Systemd reads its units before any of them is restarted.
func (u Update) Steps() []Step {
	var steps []Step
	for _, difference := range u.Differences {
		for _, step := range difference.steps {
			if step == DaemonReload {
				steps = slices.Insert(slices.DeleteFunc(steps, func(s Step) bool { return s == step }), 0, step)
			} else if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// Compare works out the update between two rendered configs, under a user's disruption policy.
func Compare(older, newer Config, policy operatorv1.NodeDisruptionPolicyConfig) Update {
	var u Update
	before, after := older.Ignition, newer.Ignition
	compareItems(&u, "file ", byKey(before.Storage.Files), byKey(after.Storage.Files), fileEffects(policy, before, after))
	compareItems(&u, "unit ", byKey(before.Systemd.Units), byKey(after.Systemd.Units), func(name string) Effect { return unitEffect(policy, name) })
	compareItems(&u, "user ", byKey(before.Passwd.Users), byKey(after.Passwd.Users), func(string) Effect {
		if slices.ContainsFunc(after.Passwd.Users, func(user types.PasswdUser) bool { return !isChangeable(user) }) {
			return impossible("the pool may have only the user core, with SSH keys and a password hash")
		}
		return effectOf(policy.SSHKey.Actions)
	})

	firstBoot := impossible("it is applied only at a machine's first boot")
	links := firstBoot
	if len(after.Storage.Links) == 0 {
		links = Effect{Detail: "the links stay on the nodes"}
	}
	was, is := older.Object.Spec, newer.Object.Spec
	compareField(&u, "kernelArguments", was.KernelArguments, is.KernelArguments, reboot)
	compareField(&u, "kernelType", was.KernelType, is.KernelType, reboot)
	compareField(&u, "extensions", was.Extensions, is.Extensions, reboot)
	compareField(&u, "osImageURL", was.OSImageURL, is.OSImageURL, reboot)
	compareField(&u, "baseOSExtensionsContainerImage", was.BaseOSExtensionsContainerImage, is.BaseOSExtensionsContainerImage, Effect{})
	compareField(&u, "fips", was.FIPS, is.FIPS, firstBoot)
	compareField(&u, "config.ignition", before.Ignition, after.Ignition, firstBoot)
	compareField(&u, "config.kernelArguments", before.KernelArguments, after.KernelArguments, firstBoot)
	compareField(&u, "config.passwd.groups", before.Passwd.Groups, after.Passwd.Groups, firstBoot)
	compareField(&u, "config.storage.directories", before.Storage.Directories, after.Storage.Directories, firstBoot)
	compareField(&u, "config.storage.disks", before.Storage.Disks, after.Storage.Disks, firstBoot)
	compareField(&u, "config.storage.filesystems", before.Storage.Filesystems, after.Storage.Filesystems, firstBoot)
	compareField(&u, "config.storage.links", before.Storage.Links, after.Storage.Links, links)
	compareField(&u, "config.storage.luks", before.Storage.Luks, after.Storage.Luks, firstBoot)
	compareField(&u, "config.storage.raid", before.Storage.Raid, after.Storage.Raid, firstBoot)
	return u
}

// fileEffects returns a function that finds the rule for a file or, failing that, its nearest directory.
func fileEffects(policy operatorv1.NodeDisruptionPolicyConfig, before, after types.Config) func(string) Effect {
	rules := maps.Clone(defaultFileEffects)
	rules[registriesFile] = registriesEffect(before.Storage.Files, after.Storage.Files)
	for _, rule := range policy.Files {
		rules[path.Clean(rule.Path)] = effectOf(rule.Actions)
	}
	return func(file string) Effect {
		for ; len(file) > 1; file = path.Dir(file) {
			if effect, found := rules[file]; found {
				return effect
			}
		}
		return reboot
	}
}

func (u *Update) add(what, how string, effect Effect) {
	u.Cost = max(u.Cost, effect.Cost)
	u.Differences = append(u.Differences, Difference{what, how, effect})
}

func compareField[T any](u *Update, name string, older, newer T, effect Effect) {
	if !reflect.DeepEqual(older, newer) {
		u.add(name, "changed", effect)
	}
}

func compareItems[T any](u *Update, prefix string, older, newer map[string]T, effect func(key string) Effect) {
	all := maps.Clone(older)
	maps.Copy(all, newer)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		before, existed := older[key]
		switch after, exists := newer[key]; {
		case !existed:
			u.add(prefix+key, "added", effect(key))
		case !exists:
			u.add(prefix+key, "removed", effect(key))
		case !reflect.DeepEqual(before, after):
			u.add(prefix+key, "changed", effect(key))
		}
	}
}

func byKey[T interface{ Key() string }](list []T) map[string]T {
	items := make(map[string]T, len(list))
	for _, item := range list {
		items[item.Key()] = item
	}
	return items
}

// PoolUpdate is the update that one pool's nodes get.
type PoolUpdate struct {
	Pool string `json:"pool"`
	Update
}

// CompareClusters returns the update of each pool that has one, under the newer
// cluster's policy. The nodes of a pool that only one side has are workers on
// the other. Both must render without errors.
func CompareClusters(older, newer Cluster) []PoolUpdate {
	var updates []PoolUpdate
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(older.PoolNames(), newer.PoolNames()...)))) {
		oldPool, newPool := cmp.Or(older.Pool(name), older.Pool(Worker)), cmp.Or(newer.Pool(name), newer.Pool(Worker))
		before, after := mergePool(oldPool, older.Configs), mergePool(newPool, newer.Configs)
		update := Compare(before.Config, after.Config, newer.Policy)
		compareItems(&update, "", older.settings(oldPool), newer.settings(newPool), func(string) Effect { return reboot })
		if len(update.Differences) > 0 {
			updates = append(updates, PoolUpdate{name, update})
		}
	}
	return updates
}
