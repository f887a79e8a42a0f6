//go:build e2e && linux

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// host describes all that a cluster could leave behind or change. A namespace
// lasts only while it has a process or a mount, so those stand for namespaces too.
func (c cluster) host() string {
	c.Helper()
	var state strings.Builder
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, process := range processes {
		if cmdline, _ := os.ReadFile(process); len(cmdline) > 0 {
			fmt.Fprintf(&state, "process %q\n", cmdline)
		}
	}
	for _, file := range []string{
		"/proc/self/mounts", "/proc/sys/net/ipv4/ip_forward", "/proc/sys/net/netfilter/nf_conntrack_max",
		"/proc/sys/vm/overcommit_memory", "/proc/sys/kernel/panic", "/proc/sys/kernel/keys/root_maxkeys", "/proc/sys/fs/file-max",
	} {
		contents, _ := os.ReadFile(file) // not every kernel has them all
		fmt.Fprintf(&state, "%s: %s\n", file, contents)
	}
	for _, listing := range [][]string{{"ip", "-brief", "address"}, {"ip", "route"}, {"ss", "-Hltun"}, {"nft", "list", "ruleset"}} {
		fmt.Fprintln(&state, c.must(exec.Command(listing[0], listing[1:]...)))
	}
	return state.String()
}

// traces lists the directories and cgroups that are named for the cluster.
func traces(infraID string) []string {
	found, _ := filepath.Glob(filepath.Join(os.Getenv("SLIPWAY_HOME"), "clusters", infraID))
	_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), infraID) {
			found = append(found, path)
		}
		return nil
	})
	return found
}

// destroyLeaves destroys the cluster and expects the host to be as it was.
func (c cluster) destroyLeaves(before string) {
	c.Helper()
	infraID := c.status().InfraID
	c.slipway("destroy", "cluster")
	c.equal("the host", c.host(), before)
	c.equal("traces", strings.Join(traces(infraID), " "), "")
}
