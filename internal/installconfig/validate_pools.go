package installconfig

import (
	"fmt"
	"strings"
	"unicode"

	"slipway/internal/document"
)

func (l *loader) checkPools() {
	hasWorkers := false
	for i, pool := range l.Compute {
		path := document.Index("compute", i)
		switch {
		case pool.Name != WorkerPool:
			l.fail(path+".name", "is not a pool that this platform has", "name it worker")
		case hasWorkers:
			l.fail(path+".name", "names a second worker pool", "merge the two")
		default:
			hasWorkers = true
		}
		if pool.Replicas < 0 {
			l.fail(path+".replicas", "is negative", "use 0 or more")
		}
	}
}

// checkControlPlane checks the shapes that an OpenShift control plane can have.
func (l *loader) checkControlPlane() {
	if l.Masters() < 1 {
		l.fail("controlPlane.replicas", "leaves the cluster without a master", "use 3, or 1 for a single node")
	}
	for path, pool := range l.pools() {
		if want := l.ControlPlane.Architecture; pool.Architecture != want && !l.unreadable["controlPlane.architecture"] {
			l.fail(path+".architecture", fmt.Sprintf("is %s, but the control plane's is %s", pool.Architecture, want),
				"install with one architecture, and add other machines afterwards")
		}
	}
	l.checkArbiter()
	l.checkFencing()
	l.checkBootstrapInPlace()
}

func (l *loader) checkArbiter() {
	switch {
	case l.Arbiter == nil:
	case !l.version.Traits().Arbiter:
		l.fail("arbiter", fmt.Sprintf("is not available on platform %s in release %s", l.Platform.Name(), l.version),
			"use three masters, or a later release")
	case l.Arbiters() < 1:
		l.fail("arbiter.replicas", "leaves the pool empty", "use 1, or remove arbiter")
	case l.Masters() < 2:
		l.fail("controlPlane.replicas", "is too few for a cluster with an arbiter", "use 2 or more")
	}
}

func (l *loader) checkBootstrapInPlace() {
	const disk = "bootstrapInPlace.installationDisk"
	switch {
	case l.BootstrapInPlace == nil:
	case l.Masters() != 1:
		l.warn("bootstrapInPlace", "only works with one master", "set controlPlane.replicas to 1, or remove it")
	case l.BootstrapInPlace.InstallationDisk == "":
		l.fail(disk, "is missing", "name the device to install to, such as /dev/vda")
	case !isDevicePath(l.BootstrapInPlace.InstallationDisk):
		l.fail(disk, "is not the path of one device", "write one such as /dev/vda, without options for coreos-installer")
	}
}

// isDevicePath spares a typing slip the wait: the disk is not opened until the very end of bootstrap.
// udev's names have no spaces, and angle brackets are what is left of a guide's placeholder.
func isDevicePath(path string) bool {
	return strings.HasPrefix(path, "/dev/") && !strings.ContainsFunc(path, unicode.IsSpace) && !strings.ContainsAny(path, "<>")
}
