package local

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"slipway/internal/platform/local/plan"
)

// inotifyInstances is how many a node of each role holds. All count against
// root's limit on the host, and a service that gets none fails to start.
var inotifyInstances = map[plan.Role]int{plan.Bootstrap: 5, plan.Master: 25, plan.Worker: 12}

// checkInotify refuses nodes that would not fit in the host's limit, which by default holds little more than one cluster.
func checkInotify(nodes []plan.Node) error {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_instances")
	limit, _ := strconv.Atoi(strings.TrimSpace(string(setting))) // a limit that cannot be read is not checked
	return fitsInotify(nodes, rootInotifyInstances(), limit)
}

func fitsInotify(nodes []plan.Node, used, limit int) error {
	needed := 0
	for _, node := range nodes {
		needed += inotifyInstances[node.Role]
	}
	if limit == 0 || needed == 0 || used+needed <= limit {
		return nil
	}
	return fmt.Errorf("the nodes need %d inotify instances, and root has %d of %d left; run \"sysctl fs.inotify.max_user_instances=%d\"",
		needed, max(0, limit-used), limit, max(1024, 2*(used+needed)))
}

func rootInotifyInstances() (count int) {
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == "anon_inode:inotify" {
			if info, err := os.Lstat(descriptor); err == nil && info.Sys().(*syscall.Stat_t).Uid == 0 {
				count++
			}
		}
	}
	return count
}
