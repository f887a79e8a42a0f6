package render

import (
	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/bootstrap"
	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
)

// CoreOS grows its root file system over the whole disk before it reports to Azure that it has booted. On a
// large disk that can outlast Azure's patience. A new file system is quick to make, so the bulk goes to /var.

const (
	partitionConfig = "98-azure-var-partition"
	rootMiB         = 50000
	partitionDevice = "/dev/disk/by-partlabel/var"
	partitionMount  = `[Unit]
Description=The part of the disk beyond the root file system
Before=local-fs.target
Requires=systemd-fsck@dev-disk-by\x2dpartlabel-var.service
After=systemd-fsck@dev-disk-by\x2dpartlabel-var.service

[Mount]
What=` + partitionDevice + `
Where=/var
Type=xfs
Options=prjquota

[Install]
RequiredBy=local-fs.target
`
)

// partitioned leaves whole a disk on which /var would get the smaller share.
func partitioned(config *installconfig.Config) bool {
	masters, _ := config.AzurePools()
	return masters.OSDisk.DiskSizeGB<<10 >= 2*rootMiB
}

func addPartition(config *ignition.Config) {
	config.Storage.Disks = append(config.Storage.Disks, ignition.Disk{
		Device:     "/dev/disk/by-id/coreos-boot-disk",
		Partitions: []ignition.Partition{{Number: 5, Label: new("var"), StartMiB: new(rootMiB), SizeMiB: new(0)}},
	})
	config.Storage.Filesystems = append(config.Storage.Filesystems, ignition.Filesystem{
		Device: partitionDevice, Path: new("/var"), Format: new("xfs"), MountOptions: []ignition.MountOption{"prjquota"},
	})
	config.Systemd.Units = append(config.Systemd.Units, bootstrap.Unit("var.mount", partitionMount, true))
}

// Bootstrap partitions the bootstrap machine's disk like a master's.
func (r Renderer) Bootstrap(cluster platform.Cluster) (platform.Bootstrap, error) {
	share, err := r.Platform.Bootstrap(cluster)
	if partitioned(cluster.Config) {
		addPartition(&share.Ignition)
	}
	return share, err
}

// masterPartition is a manifest, so that users can change or delete it, and later masters get it too.
func masterPartition(config *installconfig.Config) ([]manifests.Manifest, error) {
	if !partitioned(config) {
		return nil, nil
	}
	disk := bootstrap.Config()
	addPartition(&disk)
	text, err := bootstrap.Marshal(disk)
	return []manifests.Manifest{manifests.MachineConfig(installconfig.MasterPool, partitionConfig, text)}, err
}

// checkPartition finds a user's own /var for the masters. With two, Ignition would stop their first boot.
func checkPartition(documents document.Set) (findings diag.List) {
	const list = "spec.config.storage.filesystems"
	ours := documents.Find(mcfgv1.GroupName, "MachineConfig", partitionConfig)
	for _, config := range documents.OfKind(mcfgv1.GroupName, "MachineConfig") {
		if ours == nil || config == ours || config.Text("metadata.labels."+mcfgv1.MachineConfigRoleLabelKey) != installconfig.MasterPool {
			continue
		}
		for i := range config.Len(list) {
			if field := document.Index(list, i) + ".path"; config.Text(field) == "/var" {
				findings = append(findings, config.Error(field, "gives the masters a /var, and so does "+ours.Position.File, "delete that file"))
			}
		}
	}
	return findings
}
