//go:build linux

package hubd

import (
	"os"
	"path"
	"strings"

	"github.com/moby/sys/capability"
	"github.com/opencontainers/runtime-spec/specs-go"

	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
)

// withheld are the capabilities that act on the host as a whole.
var withheld = []capability.Cap{
	capability.CAP_SYS_BOOT, capability.CAP_SYS_MODULE, capability.CAP_SYS_TIME, capability.CAP_SYS_RAWIO, capability.CAP_SYSLOG,
}

// spec describes the node to runc. It guards the host against accidents, not
// against an attacker: root in a node, or a privileged pod, can undo all of it.
func (m *machine) spec(root, networkNamespace, bootID string) (*specs.Spec, error) {
	capabilities, err := nodeCapabilities()
	if err != nil {
		return nil, err
	}
	readOnly, err := hostWideSettings()
	if err != nil {
		return nil, err
	}
	return &specs.Spec{
		Version:  "1.0.2",
		Hostname: m.node.Name,
		Root:     &specs.Root{Path: root},
		Process: &specs.Process{
			Args:         []string{image.NodeProgram, "init", bootID},
			Env:          []string{"container=oci", "PATH=/usr/local/bin:/usr/sbin:/usr/bin"},
			Cwd:          "/",
			Capabilities: &specs.LinuxCapabilities{Bounding: capabilities, Permitted: capabilities, Effective: capabilities},
		},
		Mounts: []specs.Mount{
			virtual("/proc", "proc", "noexec", "nodev"),
			virtual("/dev", "tmpfs", "mode=755"),
			virtual("/dev/pts", "devpts", "noexec", "newinstance", "ptmxmode=0666", "mode=0620", "gid=5"),
			virtual("/dev/shm", "tmpfs", "nodev", "mode=1777"),
			virtual("/dev/mqueue", "mqueue", "noexec", "nodev"),
			virtual("/sys", "sysfs", "noexec", "nodev", "ro"),
			virtual("/sys/fs/cgroup", "cgroup", "noexec", "nodev", "rw"),
			virtual("/run", "tmpfs", "nodev", "mode=755"),
			virtual("/tmp", "tmpfs", "nodev", "mode=1777"),
			{Destination: image.Store, Type: "bind", Source: m.dir.Path(m.disk.Store()), Options: []string{"bind"}},
			{Destination: image.NodeProgram, Type: "bind", Source: m.dir.Path(hub.Program), Options: []string{"bind", "ro"}},
		},
		Linux: &specs.Linux{
			CgroupsPath: path.Join(m.dir.Cgroup(), m.node.Name),
			Namespaces: []specs.LinuxNamespace{
				{Type: specs.PIDNamespace},
				{Type: specs.IPCNamespace},
				{Type: specs.UTSNamespace},
				{Type: specs.MountNamespace},
				{Type: specs.CgroupNamespace},
				{Type: specs.NetworkNamespace, Path: networkNamespace},
			},
			Resources:     &specs.LinuxResources{Devices: []specs.LinuxDeviceCgroup{{Allow: false, Access: "rwm"}}},
			ReadonlyPaths: readOnly,
		},
	}, nil
}

func virtual(destination, filesystem string, options ...string) specs.Mount {
	return specs.Mount{Destination: destination, Type: filesystem, Source: filesystem, Options: append(options, "nosuid")}
}

// nodeCapabilities are those that we have, less the withheld: runc fails when asked for one that we lack.
func nodeCapabilities() ([]string, error) {
	ours, err := capability.NewPid2(0)
	if err != nil {
		return nil, err
	}
	if err := ours.Load(); err != nil {
		return nil, err
	}
	ours.Unset(capability.BOUNDING, withheld...)
	var names []string
	for _, c := range capability.ListKnown() {
		if ours.Get(capability.BOUNDING, c) {
			names = append(names, "CAP_"+strings.ToUpper(c.String()))
		}
	}
	return names, nil
}

// hostWideSettings are the files in /proc that change more than a namespace.
func hostWideSettings() ([]string, error) {
	paths := []string{"/proc/sysrq-trigger", "/proc/irq", "/proc/bus", "/proc/fs"}
	groups, err := os.ReadDir("/proc/sys")
	for _, group := range groups {
		if group.Name() != "net" {
			paths = append(paths, "/proc/sys/"+group.Name())
		}
	}
	return paths, err
}
