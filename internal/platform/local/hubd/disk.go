//go:build linux

package hubd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sys/unix"

	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/network"
	"slipway/internal/platform/local/nodeinit"
)

// podNetwork configures CNI: each pod gets a routed link and an address from the node's subnet.
const podNetwork = `{
  "cniVersion": "1.0.0",
  "name": "slipway",
  "plugins": [
    {
      "type": "ptp",
      "mtu": %d,
      "ipam": {
        "type": "host-local",
        "dataDir": "/run/cni",
        "ranges": [[{"subnet": "%s"}]],
        "routes": [{"dst": "0.0.0.0/0"}]
      }
    },
    {"type": "portmap", "capabilities": {"portMappings": true}}
  ]
}
`

// makeDisk creates the node's directory, whole or not at all.
func (m *machine) makeDisk(ignition []byte) error {
	draft := m.disk + ".new"
	if err := errors.Join(os.RemoveAll(string(draft)), os.MkdirAll(string(draft), 0o700)); err != nil {
		return err
	}
	err := errors.Join(m.writeSeed(image.Image(draft.Seed()), ignition), image.Image(hub.ImageLink).Clone(image.Store, draft.Store()))
	if err != nil {
		return fmt.Errorf("cannot make the disk of %s: %w; it needs free space, on the filesystem of the cluster's node image, which must still be there", m.node.Name, err)
	}
	return os.Rename(string(draft), string(m.disk))
}

func (m *machine) writeSeed(seed image.Image, ignition []byte) error {
	hostKey, errHostKey := hub.NewSSHKey()
	clientKey, errClientKey := hub.ReadSSHKey(hub.KeyFile)
	if err := errors.Join(errHostKey, errClientKey); err != nil {
		return err
	}
	text := func(path, format string, args ...any) error {
		return seed.WriteFile(path, 0o644, fmt.Appendf(nil, format, args...))
	}
	errs := []error{
		seed.WriteFile(nodeinit.ConfigFile, 0o600, ignition),
		seed.WriteFile(image.HostKey, 0o600, hostKey),
		seed.WriteFile(image.AuthorizedKey, 0o644, ssh.MarshalAuthorizedKey(clientKey.PublicKey())),
		// The masters share the host, where each of their programs would keep a thread on every processor looking for work.
		text(image.NodeEnvironment, "NODE_IP=%s\nGOMAXPROCS=%d\n", m.node.Address, max(1, runtime.NumCPU()/m.plan.Masters)),
		text("/etc/hostname", "%s\n", m.node.Name),
		text("/etc/hosts", "127.0.0.1 localhost\n::1 localhost\n%s %s\n", m.node.Address, m.node.Name),
		text("/etc/resolv.conf", "nameserver %s\n", m.plan.Gateway()),
	}
	if m.node.Pods.IsValid() {
		errs = append(errs, text("/etc/cni/net.d/10-slipway.conflist", podNetwork, network.MTU, m.node.Pods))
	}
	return errors.Join(errs...)
}

// mountRoot stacks the image, the seed and the node's changes, and returns where.
func (m *machine) mountRoot() (string, error) {
	// Ignition must start from a clean machine, so what an unfinished run wrote is dropped.
	if _, err := os.Stat(m.disk.Changes() + nodeinit.Unfinished); err == nil {
		if err := os.RemoveAll(m.disk.Changes()); err != nil {
			return "", err
		}
	}
	root, work := filepath.Join(string(m.disk), "root"), filepath.Join(string(m.disk), "work")
	if err := errors.Join(os.MkdirAll(root, 0o755), os.MkdirAll(work, 0o755), os.MkdirAll(m.disk.Changes(), 0o755)); err != nil {
		return "", err
	}
	layers := fmt.Sprintf("lowerdir=%s:%s,upperdir=%s,workdir=%s", m.disk.Seed(), hub.ImageLink, m.disk.Changes(), work)
	if err := unix.Mount("overlay", root, "overlay", 0, layers); err != nil {
		return "", fmt.Errorf("cannot mount an overlay in %s: %w; set SLIPWAY_HOME to a directory on ext4, XFS or Btrfs", m.dir, err)
	}
	return root, nil
}
