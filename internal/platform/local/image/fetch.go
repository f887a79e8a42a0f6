package image

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// Fetch downloads Kubernetes programs, or coredns, into a new directory and
// returns where they are. They come from conda-forge when micromamba is
// installed, and from their makers' releases otherwise.
func Fetch(ctx context.Context, directory string, programs []string) (string, error) {
	if _, err := exec.LookPath("micromamba"); err == nil {
		_, err := output(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet",
			"--prefix", directory, "--override-channels", "--channel", "conda-forge",
			"kubernetes-server="+KubernetesVersion, "kubernetes-client="+KubernetesVersion, "coredns="+coreDNSVersion))
		return filepath.Join(directory, "bin"), err
	}
	if err := os.Mkdir(directory, 0o755); err != nil {
		return "", err
	}
	return directory, makersReleases.download(ctx, directory, programs)
}
