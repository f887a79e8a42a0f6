// Package image builds the root filesystem that all local nodes start from:
// Debian with systemd, sshd, Ignition, containerd and Kubernetes.
package image

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"slipway/internal/graph"
	"slipway/internal/progress"
)

const buildNeeds = "The build needs 3 GB in %s, the network (sudo drops proxy settings unless given -E) and, in a container, full privileges. " +
	"Run the command again when it has them; --log-level debug shows more"

// Image is the directory of a node's root filesystem.
type Image string

// Path is where the host finds a path of the image.
func (i Image) Path(path string) string { return filepath.Join(string(i), path) }

// In is the image of today's recipe in a cache directory, whether or not it has been built.
func In(cache string) Image { return Image(filepath.Join(cache, recipeID())) }

// Built reports whether the image is ready for use.
func (i Image) Built() bool {
	_, err := os.Stat(string(i))
	return err == nil
}

// Ensure builds the image, unless that has been done.
func (i Image) Ensure(ctx context.Context) error {
	if i.Built() {
		return nil
	}
	cache := filepath.Dir(string(i))
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cache, "lock"))
	slog.Info("Building the node image; this takes a minute or two, once")
	defer progress.Begin("Building").End()
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if i.Built() { // by the process that held the lock
		return nil
	}

	defer syscall.Umask(syscall.Umask(0o022)) // the caller's must not decide the modes in the image
	scratch := filepath.Join(cache, "scratch")
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	draft := Image(filepath.Join(scratch, "root"))
	if err := draft.build(ctx, filepath.Join(scratch, "programs")); err != nil {
		return fmt.Errorf("cannot build the node image: %w\n"+buildNeeds, err, cache)
	}
	syscall.Sync() // or a power cut could leave a damaged image under the final name
	return os.Rename(string(draft), string(i))
}

func (i Image) build(ctx context.Context, downloads string) error {
	debian := graph.Do("the Debian root", i.installDebian)
	programs := graph.New("the Kubernetes download", func(ctx context.Context) (string, error) {
		return Fetch(ctx, downloads, nodePrograms)
	})
	installed := graph.Do("the Kubernetes programs", func(context.Context) error {
		return i.Install(programs.Result(), nodePrograms)
	}).After(debian, programs)
	preloaded := graph.Do("the container images", func(ctx context.Context) error {
		return i.Preload(ctx, containers)
	}).After(installed)
	return graph.Run(ctx, preloaded)
}

// Install copies programs from a directory into the image's /usr/bin.
func (i Image) Install(from string, programs []string) error {
	for _, name := range programs {
		if err := CopyFile(filepath.Join(from, name), i.Path("/usr/bin/"+name), 0o755); err != nil {
			return err
		}
	}
	return nil
}
