package install

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// Where names a cluster by its install directory or, when that is lost, by its platform.
type Where struct {
	Dir      string
	Platform installconfig.PlatformName
	Region   string
	InfraID  string
}

// located is a cluster whose machines we can find.
type located struct {
	platform.Cluster
	platform    installconfig.PlatformName
	provisioner platform.Provisioner
}

// check keeps a command that was told of another cluster from acting on the working directory's.
func (w Where) check() error {
	if w.Platform == "" && w.Region+w.InfraID != "" {
		return errors.New("--region and --infra-id need --platform")
	}
	return nil
}

func locateIn(dir *workdir.Snapshot[State]) (located, error) { return dir.State.locate(dir.Path()) }

// locate goes by our state or, without one, by metadata.json, which openshift-install writes too.
func (s State) locate(dir string) (found located, err error) {
	found = located{Cluster: s.cluster(), platform: s.Platform}
	if !s.exists() {
		path := filepath.Join(dir, assets.MetadataPath)
		text, err := readText(path, 1<<20)
		if errors.Is(err, fs.ErrNotExist) {
			return found, noCluster(dir)
		} else if err != nil {
			return found, err
		}
		var metadata assets.Metadata
		if json.Unmarshal(text, &metadata) != nil || metadata.InfraID == "" {
			return found, fmt.Errorf("%s does not name a cluster; restore it, or use --platform, --region and --infra-id", path)
		}
		found.Identity = platform.Identity{InfraID: metadata.InfraID, ClusterID: metadata.ClusterID}
		if found.platform, found.Metadata = metadata.Section(); !isCloud(found.platform) {
			return found, noCluster(dir)
		}
	}
	found.provisioner, err = provisionerOf(found.platform)
	return found, err
}

// locateLost accepts only an infra ID that the platform lists, so that a slip cannot name anything else.
func (w Where) locateLost(ctx context.Context) (located, error) {
	provisioner, err := provisionerOf(w.Platform)
	if err != nil {
		return located{}, err
	}
	listings, err := provisioner.List(ctx, w.Region)
	i := slices.IndexFunc(listings, func(listing platform.Listing) bool { return listing.InfraID == w.InfraID })
	if i < 0 {
		return located{}, cmp.Or(err, w.absent())
	}
	return listed(provisioner, listings[i])
}

func (w Where) absent() error {
	return fmt.Errorf(`the platform %s has no cluster %q; see "slipway list clusters"`, w.Platform, w.InfraID)
}

// listed is a cluster of which no more is known than its platform lists.
func listed(provisioner platform.Provisioner, listing platform.Listing) (found located, err error) {
	found = located{platform: installconfig.PlatformName(listing.Platform), provisioner: provisioner}
	found.InfraID = listing.InfraID
	found.Metadata, err = json.Marshal(map[string]string{"region": listing.Region})
	return found, err
}

func noCluster(dir string) error {
	return fmt.Errorf(`Slipway has made no cluster from %q; name its install directory with --dir, look for it with "slipway list clusters", `+
		`or make one with "slipway create"`, dir)
}
