package image

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"runtime"
)

// The versions in the image. Before raising the one of Kubernetes, check that
// it still supports cgroup v1 and the containerd of this Debian release.
const (
	KubernetesVersion = "1.34.3"
	coreDNSVersion    = "1.8.4"
	debianRelease     = "bookworm"
)

// revision is raised when the build changes in a way that the tables below do not show.
const revision = 1

// The container images that every node holds from the start.
const (
	Pause     = "localhost/slipway/pause:1"
	KubeProxy = "localhost/slipway/kube-proxy:" + KubernetesVersion
	CoreDNS   = "localhost/slipway/coredns:" + coreDNSVersion
	// Busybox is for users, who have no other image to run in an isolated cluster.
	Busybox = "localhost/slipway/busybox:1"
)

// Paths inside a node.
const (
	// Ignition is where Debian installs the program of that name.
	Ignition = "/usr/lib/dracut/modules.d/30ignition/ignition"
	// NodeProgram is where the hub mounts slipway-node, which changes more often than the image.
	NodeProgram = "/usr/local/bin/slipway-node"
	// NodeEnvironment gives units the node's address, as NODE_IP, and their share of the processors.
	NodeEnvironment = "/etc/slipway/node.env"
	// Store is containerd's directory.
	Store = "/var/lib/containerd"
	// ShutdownRecord says how the node last went down: "reboot", "poweroff" or "halt".
	ShutdownRecord = "/var/lib/slipway-shutdown"
	// HostKey and AuthorizedKey let the host in over SSH, whatever MachineConfigs do to users' keys.
	HostKey       = "/etc/slipway/ssh_host_key"
	AuthorizedKey = "/etc/slipway/authorized_key"
)

var packages = []string{
	"systemd", "systemd-sysv", "openssh-server", "sudo", "ca-certificates", "ignition",
	"containerd", "runc", "containernetworking-plugins", "nftables", "iptables", "iproute2",
	"busybox", "catatonit", "curl", "less", "procps",
}

// nodePrograms are installed in /usr/bin; the last two only to be packed into container images.
var nodePrograms = []string{
	"kubelet", "kubectl", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "coredns",
}

var containers = []Container{
	{Name: Pause, Command: []string{"/usr/bin/catatonit", "-P"}},
	{Name: KubeProxy, Command: []string{"/usr/bin/kube-proxy"}, Tools: []string{"/usr/sbin/nft"}},
	{Name: CoreDNS, Command: []string{"/usr/bin/coredns"}},
	{Name: Busybox, Command: []string{"/bin/busybox", "sh"}, Applets: true},
}

// maskedUnits would change the kernel, which nodes share with the host, or need hardware.
var maskedUnits = []string{
	"systemd-sysctl.service", "systemd-binfmt.service", "systemd-modules-load.service", "systemd-pstore.service",
	"systemd-random-seed.service", "systemd-firstboot.service", "systemd-journald-audit.socket", "modprobe@.service",
	"proc-sys-fs-binfmt_misc.automount", "proc-sys-fs-binfmt_misc.mount", "dev-hugepages.mount",
	"sys-kernel-config.mount", "sys-kernel-debug.mount", "sys-kernel-tracing.mount", "sys-fs-fuse-connections.mount",
	"getty.target", "console-getty.service",
}

// removed are patterns for what must differ between nodes, or would enable
// units. Without a machine ID, systemd applies Ignition's presets at first boot.
var removed = []string{
	"/etc/machine-id", "/var/lib/dbus/machine-id", "/etc/ssh/ssh_host_*",
	"/etc/hostname", "/etc/resolv.conf", "/etc/systemd/system/*",
}

// addCoreUser also makes the directories for its keys, which the machine config daemon would make as root's.
const addCoreUser = `useradd --create-home --shell=/bin/bash --groups=systemd-journal core
install --directory --owner=core --group=core --mode=700 /home/core/.ssh /home/core/.ssh/authorized_keys.d`

type file struct {
	path     string
	mode     fs.FileMode
	contents string
}

var files = []file{
	{"/usr/lib/systemd/system-preset/50-slipway.preset", 0o644, "enable ssh.service\ndisable *\n"},
	{"/etc/systemd/journald.conf.d/slipway.conf", 0o644, "[Journal]\nReadKMsg=no\nSystemMaxUse=256M\n"},
	// At shutdown, systemd waits this long for pods, whose first process often ignores SIGTERM.
	{"/etc/systemd/system.conf.d/slipway.conf", 0o644, "[Manager]\nDefaultTimeoutStopSec=5s\n"},
	{"/etc/sudoers.d/core", 0o440, "core ALL=(ALL) NOPASSWD: ALL\n"},
	{"/etc/ssh/sshd_config.d/slipway.conf", 0o644, "HostKey " + HostKey + "\nPasswordAuthentication no\n" +
		"AuthorizedKeysFile .ssh/authorized_keys .ssh/authorized_keys.d/ignition " + AuthorizedKey + "\n"},
	// A container exits alike for a reboot and a power-off; this tells them apart.
	{"/usr/lib/systemd/system-shutdown/slipway", 0o755, "#!/bin/sh\necho \"$1\" >" + ShutdownRecord + "\n"},
	// Debian's Ignition always relabels files, and fails without SELinux.
	{"/etc/selinux/config", 0o644, "SELINUX=disabled\nSELINUXTYPE=none\n"},
	{"/usr/sbin/setfiles", 0o755, "#!/bin/sh\ncat >/dev/null\n"},
}

// recipeID changes whenever the image would be built differently.
func recipeID() string {
	sum := sha256.Sum256(fmt.Append(nil,
		revision, runtime.GOARCH, debianRelease, packages, nodePrograms, containers, maskedUnits, removed, addCoreUser, files))
	return fmt.Sprintf("%s-%x", KubernetesVersion, sum[:6])
}
