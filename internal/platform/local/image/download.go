package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

const downloadTimeout = 20 * time.Minute

// releases are the URLs below which programs are published, each beside a file that holds its SHA-256.
type releases struct{ kubernetes, coreDNS string }

var makersReleases = releases{
	kubernetes: "https://dl.k8s.io/release",
	coreDNS:    "https://github.com/coredns/coredns/releases/download",
}

func (r releases) download(ctx context.Context, directory string, programs []string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(3)
	for _, name := range programs {
		group.Go(func() error {
			program, err := r.open(ctx, name)
			if err != nil {
				return fmt.Errorf("cannot download %s: %w", name, err)
			}
			return create(filepath.Join(directory, name), 0o755, program)
		})
	}
	return group.Wait()
}

func (r releases) open(ctx context.Context, program string) (io.Reader, error) {
	if program != "coredns" {
		return getVerified(ctx, fmt.Sprintf("%s/v%s/bin/linux/%s/%s", r.kubernetes, KubernetesVersion, runtime.GOARCH, program))
	}
	compressed, err := getVerified(ctx, fmt.Sprintf("%s/v%s/coredns_%[2]s_linux_%s.tgz", r.coreDNS, coreDNSVersion, runtime.GOARCH))
	if err != nil {
		return nil, err
	}
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(plain)
	for {
		if header, err := archive.Next(); err != nil || header.Name == program {
			return archive, err
		}
	}
}

func getVerified(ctx context.Context, url string) (io.Reader, error) {
	published, err := get(ctx, url+".sha256")
	if err != nil {
		return nil, err
	}
	contents, err := get(ctx, url)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(published, fmt.Appendf(nil, "%x", sha256.Sum256(contents))) {
		return nil, fmt.Errorf("%s does not match its published checksum", url)
	}
	return bytes.NewReader(contents), nil
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
