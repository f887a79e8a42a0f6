package render

import (
	"fmt"
	"strconv"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/bootstrap"
	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/cloud"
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
func partitioned(diskGB int) bool { return diskGB<<10 >= 2*rootMiB }

const diskSizeField = "spec.osDisk.diskSizeGB"

// diskOf is not known for a machine that is absent, or leaves the size to Azure.
func diskOf(machine *document.Object) (gigabytes int, known bool) {
	if machine == nil {
		return 0, false
	}
	gigabytes, err := strconv.Atoi(machine.Text(diskSizeField))
	return gigabytes, err == nil
}

func masterDisk(config *installconfig.Config) int {
	masters, _ := config.AzurePools()
	return masters.OSDisk.DiskSizeGB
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

// Bootstrap partitions the bootstrap machine's disk like a master's, if it is still large enough as the user left it.
func (r Renderer) Bootstrap(cluster platform.Cluster) (platform.Bootstrap, error) {
	share, err := r.Platform.Bootstrap(cluster)
	size, known := diskOf(cluster.Documents.Find(cloud.InfraGroup, capi.MachineKind, cloud.BootstrapName(cluster.InfraID)))
	if !known {
		size = masterDisk(cluster.Config)
	}
	if partitioned(size) {
		addPartition(&share.Ignition)
	}
	return share, err
}

// masterPartition is a manifest, so that users can change or delete it, and later masters get it too.
func masterPartition(config *installconfig.Config) ([]manifests.Manifest, error) {
	if !partitioned(masterDisk(config)) {
		return nil, nil
	}
	disk := bootstrap.Config()
	addPartition(&disk)
	text, err := bootstrap.Marshal(disk)
	return []manifests.Manifest{manifests.MachineConfig(installconfig.MasterPool, partitionConfig, text)}, err
}

// checkPartition finds what would have Ignition stop the masters' first boot.
func checkPartition(cluster platform.Cluster) diag.List {
	ours := cluster.Documents.Find(mcfgv1.GroupName, "MachineConfig", partitionConfig)
	if ours == nil {
		return nil
	}
	return append(checkSecondVar(cluster.Documents, ours), checkRoom(cluster, ours)...)
}

func checkSecondVar(documents document.Set, ours *document.Object) (findings diag.List) {
	const list = "spec.config.storage.filesystems"
	for _, config := range documents.OfKind(mcfgv1.GroupName, "MachineConfig") {
		if config == ours || config.Text("metadata.labels."+mcfgv1.MachineConfigRoleLabelKey) != installconfig.MasterPool {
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

func checkRoom(cluster platform.Cluster, ours *document.Object) (findings diag.List) {
	const startField = "spec.config.storage.disks[0].partitions[0].startMiB"
	start, _ := strconv.Atoi(ours.Text(startField)) // Without one, it starts wherever there is room.
	for _, machine := range cluster.Documents.OfKind(cloud.InfraGroup, capi.MachineKind) {
		if size, known := diskOf(machine); known && size<<10 <= start && machine.Name != cloud.BootstrapName(cluster.InfraID) {
			findings = append(findings, machine.Error(diskSizeField,
				fmt.Sprintf("leaves no room for /var, which starts at %d MiB, says %s", start, ours.Locate(startField)), "use a larger disk, or delete that file"))
		}
	}
	return findings
}
