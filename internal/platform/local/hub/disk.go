package hub

import "path/filepath"

// Disk is the directory of one node, relative to the cluster's.
type Disk string

// DiskOf locates a node's directory.
func DiskOf(node string) Disk { return Disk(filepath.Join("nodes", node)) }

// Seed is a layer between the image and the node's own changes, with what a cloud's metadata would tell it.
func (d Disk) Seed() string { return filepath.Join(string(d), "seed") }

// Changes is the top layer of the node's root: all that the node has written.
func (d Disk) Changes() string { return filepath.Join(string(d), "changes") }

// Store is the node's containerd directory. It is kept outside the root, since overlays do not nest.
func (d Disk) Store() string { return filepath.Join(string(d), "containerd") }

// Console holds what the node printed before systemd took over.
func (d Disk) Console() string { return filepath.Join(string(d), "console.log") }

// SSHSocket leads to the node's port 22 while it runs.
func (d Disk) SSHSocket() string { return filepath.Join(string(d), "ssh.sock") }
