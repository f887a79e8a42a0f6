package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/release/payload"
	"slipway/internal/workdir"
)

const nameRelease = "name it with --release-image or OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE"

// ReleaseOptions are what a command was told about the release.
type ReleaseOptions struct {
	// Flags holds --release-image and --release-version.
	Flags release.Choice
	// Override is the environment's release image, which the flag outranks.
	Override string
	// AsOpenShiftInstall says that we run under that name, whose users expect the release that their download came with.
	AsOpenShiftInstall bool
}

// ChosenRelease is the user's choice, and what it turned out to be.
type ChosenRelease struct {
	Choice release.Choice `json:"choice,omitzero"`
	release.Release
}

func (c ChosenRelease) isDefault() bool { return c.Choice == release.Choice{} }

// sentence is what every create says.
func (c ChosenRelease) sentence() string {
	product := "OpenShift"
	if c.OKD() {
		product = "OKD"
	}
	if c.isDefault() {
		return fmt.Sprintf("The release is %s %s, from %s. That is the default; --release-image names another.", product, c.Name, c.Image)
	}
	return fmt.Sprintf("The release is %s %s, from %s.", product, c.Name, c.Image)
}

// describe returns the release as far as it is known without a registry.
func (o ReleaseOptions) describe(stored ChosenRelease, architecture installconfig.Architecture) (ChosenRelease, error) {
	choice := stored.Choice
	if image := cmp.Or(o.Flags.Image, o.Override); image != "" && image != choice.Image {
		choice = release.Choice{Image: image}
	}
	choice.Version = cmp.Or(o.Flags.Version, choice.Version)
	// What a tag or the default once meant stays so, unless the architecture calls for another image.
	if stored.Image != "" && choice == stored.Choice && (choice.Image != "" || stored.RunsOn(string(architecture))) {
		return stored, nil
	}
	described, err := choice.Describe(string(architecture))
	return ChosenRelease{choice, described}, err
}

// likelyVersion is the release to check an install-config for before it has told
// us how to reach a registry. Where that is unknown it is the newest, which allows the most.
func (o ReleaseOptions) likelyVersion(stored ChosenRelease) release.Version {
	chosen, _ := o.describe(stored, installconfig.AMD64) // Its error waits until the platform is known to have a release.
	return cmp.Or(chosen.Version, release.Newest)
}

// forCluster returns a cluster's release as far as it is known without a registry. A local cluster has none.
func (o ReleaseOptions) forCluster(config *installconfig.Config, stored ChosenRelease) (ChosenRelease, error) {
	if config.Platform.Local != nil {
		if o.Flags != (release.Choice{}) {
			return ChosenRelease{}, errors.New("local clusters run Kubernetes from the node image, not a release; leave out --release-image and --release-version")
		}
		return ChosenRelease{}, nil
	}
	chosen, err := o.describe(stored, config.ControlPlane.Architecture)
	if err != nil {
		return ChosenRelease{}, err
	}
	return chosen, checkArchitecture(config, chosen.Release)
}

// refuseDefault stops the default release where it is likely to be the wrong one.
func (o ReleaseOptions) refuseDefault(chosen ChosenRelease, mirrors []installconfig.Mirror) error {
	switch {
	case !chosen.isDefault():
		return nil
	case o.AsOpenShiftInstall:
		return errors.New("this openshift-install is Slipway, which carries no release of its own; " + nameRelease)
	case len(mirrors) > 0:
		return errors.New("the install-config has mirrors, which are unlikely to hold the default release; find the one that you mirrored, and " + nameRelease)
	default:
		return nil
	}
}

// resolve completes a release from its payload, unless its name says all that a cluster needs.
func resolve(ctx context.Context, config *installconfig.Config, named release.Release) (release.Release, error) {
	access, accessErr := payload.AccessOf(config)
	image, err := release.ParsePullSpec(named.Image)
	// Nodes ask mirrors for digests only, so they would fetch a tag from the source itself.
	needsDigest := image.Digest == "" && access.Mirrored(image.Repository)
	if err = cmp.Or(accessErr, err); err != nil || named.Version != 0 && !needsDigest {
		return named, err
	}
	read, err := payload.Read(ctx, image, access)
	switch {
	case err != nil && needsDigest:
		return named, fmt.Errorf("%w\nnodes can pull from a mirror only by digest; to go on without a registry, add @sha256:DIGEST to the release image", err)
	case err != nil:
		return named, fmt.Errorf("%w\nto go on without a registry, say which version it is with --release-version", err)
	case !named.Is(read.Name):
		return named, fmt.Errorf("the release image %s holds %q, not %s; correct the image or --release-version", image, read.Name, named.Name)
	}
	image.Digest = read.Digest
	version, err := release.ParseVersion(read.Name)
	resolved := release.Release{Image: image.String(), Name: read.Name, Version: version, Architectures: read.Architectures}
	return resolved, cmp.Or(err, checkArchitecture(config, resolved))
}

// checkReplaces refuses to change the release under machines that have booted another.
func (c ChosenRelease) checkReplaces(state State) error {
	booted := state.Progress.Live() || state.Progress.BootstrapComplete
	if booted && c.Choice != state.Release.Choice && c.Image != state.Release.Image {
		return fmt.Errorf("the cluster %s has booted from %s, so its release cannot change here; "+
			`leave the release unnamed, upgrade with "oc adm upgrade", or use another directory`, state.InfraID, state.Release.Image)
	}
	return nil
}

// checkArchitecture looks at the control plane alone, since every pool has its architecture.
func checkArchitecture(config *installconfig.Config, chosen release.Release) error {
	const field = "controlPlane.architecture"
	architecture := config.ControlPlane.Architecture
	if chosen.RunsOn(string(architecture)) {
		return nil
	}
	problem := fmt.Sprintf("is %s, but the release image is for %s", architecture, strings.Join(chosen.Architectures, ", "))
	fix := "change it in every pool, or name a release for " + string(architecture)
	return ExitInstallConfig.Wrap(diag.List{diag.ErrorAt(config.Locate(field), field, problem, fix)})
}

// CurrentRelease is what a create in a directory would start from, without asking a registry.
func CurrentRelease(ctx context.Context, dir string, opts ReleaseOptions) (release.Release, error) {
	var stored ChosenRelease
	// The answer is useful even from a directory that cannot be read.
	if snapshot, err := workdir.Read[State](ctx, dir); err == nil {
		stored = storedRelease(snapshot)
	}
	architecture := installconfig.AMD64
	if len(stored.Architectures) > 0 {
		architecture = installconfig.Architecture(stored.Architectures[0])
	}
	chosen, err := opts.describe(stored, architecture)
	if err != nil {
		return release.Release{}, err
	}
	if err := opts.refuseDefault(chosen, nil); err != nil {
		return release.Release{}, err
	}
	return chosen.Release, nil
}

// storedRelease outlasts a cluster's identity, but not the emptying of its directory.
func storedRelease(dir *workdir.Snapshot[State]) ChosenRelease {
	if dir.Emptied() {
		return ChosenRelease{}
	}
	return dir.State.Release
}
