package image

import (
	"archive/tar"
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Container describes a container image that is made of the node image's own programs.
type Container struct {
	Name    string
	Command []string
	// Tools are the other programs that the command runs.
	Tools []string
	// Applets links the command under each name that its --list option prints.
	Applets bool
}

const (
	archivePath = "/tmp/containers.tar"
	// importScript runs containerd just long enough to unpack the archive.
	// ctr waits for the socket by itself.
	importScript = `mount -t proc proc /proc
containerd --log-level=error --config=/dev/null &
ctr --connect-timeout=60s --namespace=k8s.io images import ` + archivePath + `
kill $! && wait $!
rm -r /run/containerd ` + archivePath
)

// Preload adds container images to the store that each node gets a clone of.
func (i Image) Preload(ctx context.Context, containers []Container) error {
	images := map[name.Tag]v1.Image{}
	for _, container := range containers {
		tag, err := name.NewTag(container.Name)
		if err != nil {
			return err
		}
		if images[tag], err = i.pack(ctx, container); err != nil {
			return err
		}
	}
	if err := tarball.MultiWriteToFile(i.Path(archivePath), images); err != nil {
		return err
	}
	_, err := i.run(ctx, "/bin/sh", "-ec", importScript)
	return err
}

func (i Image) pack(ctx context.Context, container Container) (v1.Image, error) {
	var layer bytes.Buffer
	if err := i.writeLayer(ctx, &layer, container); err != nil {
		return nil, err
	}
	config := v1.Config{Entrypoint: container.Command, Env: []string{"PATH=/usr/sbin:/usr/bin:/bin"}}
	if container.Applets { // so that a pod's arguments name the applet
		config.Entrypoint, config.Cmd = nil, container.Command
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH,
		RootFS: v1.RootFS{Type: "layers"},
		Config: config,
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
}

func (i Image) writeLayer(ctx context.Context, layer io.Writer, container Container) error {
	program := container.Command[0]
	paths, err := i.withLibraries(ctx, append([]string{program}, container.Tools...))
	if err != nil {
		return err
	}
	// Links to libraries are absolute, so they have to be followed inside the image.
	resolved, err := i.run(ctx, "/usr/bin/realpath", paths...)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(layer)
	errs := []error{archive.WriteHeader(&tar.Header{Name: "tmp/", Typeflag: tar.TypeDir, Mode: 0o1777})}
	for n, source := range strings.Fields(resolved) {
		contents, err := os.ReadFile(i.Path(source))
		errs = append(errs, err, archive.WriteHeader(&tar.Header{Name: paths[n][1:], Mode: 0o755, Size: int64(len(contents))}))
		_, err = archive.Write(contents)
		errs = append(errs, err)
	}
	if container.Applets {
		applets, err := i.run(ctx, program, "--list")
		errs = append(errs, err)
		for applet := range strings.FieldsSeq(applets) {
			if path := "/bin/" + applet; path != program {
				errs = append(errs, archive.WriteHeader(&tar.Header{Name: path[1:], Typeflag: tar.TypeSymlink, Linkname: program}))
			}
		}
	}
	return errors.Join(append(errs, archive.Close())...)
}

// withLibraries adds to programs the loader and libraries that they need.
func (i Image) withLibraries(ctx context.Context, programs []string) ([]string, error) {
	paths := slices.Clone(programs)
	for _, program := range programs {
		loader, err := loaderOf(i.Path(program))
		if err != nil {
			return nil, err
		}
		if loader == "" {
			continue
		}
		listing, err := i.run(ctx, "/usr/bin/ldd", program)
		if err != nil {
			return nil, err
		}
		paths = append(append(paths, loader), regexp.MustCompile(`/\S+`).FindAllString(listing, -1)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// loaderOf names a program's ELF interpreter. Some programs that ldd calls static have one.
func loaderOf(program string) (string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			path, err := io.ReadAll(segment.Open())
			return strings.TrimRight(string(path), "\x00"), err
		}
	}
	return "", nil
}
