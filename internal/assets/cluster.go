package assets

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/util/rand"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

// New gives a cluster its identity.
func New(config *installconfig.Config) Stored {
	return Stored{
		Identity: platform.Identity{InfraID: infraPrefix(config.Metadata.Name) + "-" + rand.String(5), ClusterID: uuid.NewString()},
		Derived:  manifests.Starting(config),
	}
}

var separators = regexp.MustCompile(`[.-]+`)

// infraPrefix keeps the infra ID to 27 characters, which leaves room for a suffix within clouds' limits on names.
func infraPrefix(name string) string {
	prefix := separators.ReplaceAllString(name, "-")
	return strings.TrimSuffix(prefix[:min(len(prefix), 21)], "-")
}

func (in Input) cluster(context.Context) (platform.Cluster, error) {
	return platform.Cluster{
		Config: in.Config, Release: in.Release, InPlace: in.Target == SingleNode, TokenKey: in.TokenKey,
		Offline: in.Offline, BootImages: in.BootImages,
		Identity: in.Stored.Identity, Facts: in.Stored.Facts, PKI: in.Stored.Secrets.PKI,
	}, nil
}

func (in Input) discover(ctx context.Context, cluster platform.Cluster) (_ platform.Cluster, err error) {
	cluster.Facts, err = in.Platform.Discover(ctx, cluster)
	return cluster, err
}

func (in Input) sharedCertificates(ctx context.Context, cluster platform.Cluster) (_ platform.Cluster, err error) {
	// OpenShift's operators go on signing with the root, and can sign only with RSA.
	rootKey := pki.RSA
	if in.Config.Platform.Local != nil {
		rootKey = pki.ECDSA
	}
	cluster.PKI, err = cluster.PKI.Ensure(ctx, pki.Shared(rootKey, manifests.InternalAPIHost(in.Config)), in.Now)
	return cluster, err
}

// earlyCertificates makes the pairs that the install-config foretells and the cluster lacks,
// apart from those whose signers are not among them.
func (in Input) earlyCertificates(ctx context.Context, cluster platform.Cluster) (pki.Set, error) {
	var specs []pki.Spec
	if slow, ok := in.Platform.(platform.SlowKeys); ok {
		specs = slices.DeleteFunc(slow.Keys(cluster.Config), func(spec pki.Spec) bool {
			return cluster.PKI[spec.Name].Key != nil || cluster.PKI[spec.Signer].Key != nil || spec.Signer == pki.RootCA
		})
	}
	return pki.Set{}.Ensure(ctx, specs, in.Now)
}

// platformCertificates makes the rest, and re-issues any that the effective documents contradict.
func (in Input) platformCertificates(ctx context.Context, checked checkedCluster, early pki.Set) (platform.Cluster, error) {
	cluster := checked.Cluster
	maps.Copy(early, cluster.PKI)
	specs, err := in.Platform.Certificates(cluster)
	if err != nil {
		return cluster, err
	}
	cluster.PKI, err = early.Ensure(ctx, specs, in.Now)
	return cluster, err
}

func (in Input) platformBootstrap(_ context.Context, cluster platform.Cluster) (platform.Bootstrap, error) {
	return in.Platform.Bootstrap(cluster)
}
