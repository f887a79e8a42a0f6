// Package installconfig reads install-config.yaml: its types, defaults and
// validation. The comments on fields are written for users.
package installconfig

import (
	"strings"

	"slipway/internal/release"
)

// FileName is the install-config's name in the install directory.
const FileName = "install-config.yaml"

// Config describes the cluster to install.
type Config struct {
	// APIVersion is the version of this file's format: v1.
	APIVersion string `json:"apiVersion"`
	// Kind is optional, and has no effect.
	Kind string `json:"kind,omitempty"`
	// Metadata names the cluster.
	Metadata Metadata `json:"metadata"`
	// BaseDomain is the DNS domain above the cluster's own, such as example.com.
	// The API is at api.<name>.<baseDomain>.
	BaseDomain string `json:"baseDomain"`
	// Platform says where the machines come from. Set exactly one.
	Platform Platform `json:"platform"`

	// ControlPlane describes the masters, which run etcd and the API.
	ControlPlane ControlPlane `json:"controlPlane"`
	// Arbiter describes small machines that only vote in etcd, so that two masters are enough.
	Arbiter *MachinePool `json:"arbiter,omitempty"`
	// Compute describes the workers: one pool, named worker.
	Compute []MachinePool `json:"compute"`
	// BootstrapInPlace installs a single node without a separate bootstrap machine.
	BootstrapInPlace *BootstrapInPlace `json:"bootstrapInPlace,omitempty"`

	// Networking sets the address ranges and the network plugin.
	Networking Networking `json:"networking"`
	// Proxy sends the cluster's outside traffic through an HTTP proxy.
	Proxy *Proxy `json:"proxy,omitempty"`
	// Publish says who can reach the API and ingress. The default is External; the rest need a cloud.
	Publish Publish `json:"publish"`
	// OperatorPublishingStrategy chooses separately for the API and for ingress. It goes with publish: Mixed, on Azure.
	OperatorPublishingStrategy OperatorPublishing `json:"operatorPublishingStrategy,omitzero"`

	// PullSecret holds the credentials for image registries, as JSON with an
	// "auths" object. It is optional on the local platform.
	PullSecret string `json:"pullSecret"`
	// SSHKey holds the public keys that may log in to the nodes as core, one a line.
	SSHKey string `json:"sshKey,omitempty"`
	// AdditionalTrustBundle holds PEM certificates for the nodes to trust, such as a proxy's or a mirror's CA.
	AdditionalTrustBundle string `json:"additionalTrustBundle,omitempty"`
	// AdditionalTrustBundlePolicy says when the cluster's components trust that
	// bundle too: Proxyonly (the default) when there is a proxy, or Always.
	AdditionalTrustBundlePolicy TrustBundlePolicy `json:"additionalTrustBundlePolicy"`
	// CredentialsMode says how the cluster gets cloud credentials. It needs a cloud.
	CredentialsMode CredentialsMode `json:"credentialsMode,omitempty"`

	// ImageDigestSources lists mirrors for images that are pulled by digest, such as the release's.
	ImageDigestSources []Mirror `json:"imageDigestSources,omitempty"`
	// ImageContentSources is the older form of imageDigestSources. It gives an
	// ImageContentSourcePolicy where that gives an ImageDigestMirrorSet.
	ImageContentSources []Mirror `json:"imageContentSources,omitempty"`

	// FIPS boots the nodes in FIPS 140 mode.
	FIPS bool `json:"fips,omitempty"`
	// CPUPartitioningMode is AllNodes to let nodes keep the cluster's own pods on
	// reserved CPUs. It cannot be turned on later. The default is None.
	CPUPartitioningMode CPUPartitioningMode `json:"cpuPartitioningMode,omitempty"`
	// Capabilities chooses the optional components. The default is all of them.
	Capabilities *Capabilities `json:"capabilities,omitempty"`
	// FeatureSet turns on features that are not yet supported. A cluster with a
	// NoUpgrade set can never be upgraded.
	FeatureSet FeatureSet `json:"featureSet,omitempty"`
	// FeatureGates turns single features on or off, each as Name=true or
	// Name=false. It needs featureSet: CustomNoUpgrade.
	FeatureGates []string `json:"featureGates,omitempty"`

	version release.Version
	source  source
}

// Metadata names the cluster.
type Metadata struct {
	// Name is the cluster's name: up to 54 lower-case letters, digits, hyphens and dots.
	Name string `json:"name"`
	// Namespace is optional, and has no effect.
	Namespace string `json:"namespace,omitempty"`
	// Labels are kept in the cluster's copy of this file.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are kept in the cluster's copy of this file.
	Annotations map[string]string `json:"annotations,omitempty"`
	// CreationTimestamp has no effect; openshift-install writes it as null.
	CreationTimestamp *string `json:"creationTimestamp"`
}

// BootstrapInPlace configures a single node that installs itself from a live ISO.
type BootstrapInPlace struct {
	// InstallationDisk is the device to erase and install to, such as /dev/disk/by-id/wwn-0x5000.
	InstallationDisk string `json:"installationDisk"`
}

// Proxy is an HTTP proxy for outside traffic.
type Proxy struct {
	// HTTPProxy is the http:// URL of the proxy for plain HTTP.
	HTTPProxy string `json:"httpProxy,omitempty"`
	// HTTPSProxy is the http:// or https:// URL of the proxy for HTTPS.
	HTTPSProxy string `json:"httpsProxy,omitempty"`
	// NoProxy lists, with commas, the domains, addresses and ranges to reach
	// directly. A leading dot covers subdomains, and * alone covers everything.
	NoProxy string `json:"noProxy,omitempty"`
}

// Mirror lists other places to pull one repository's images from.
type Mirror struct {
	// Source is the repository or registry that images name, without a tag or digest.
	Source string `json:"source"`
	// Mirrors are the repositories to try first, in order.
	Mirrors []string `json:"mirrors,omitempty"`
	// SourcePolicy is NeverContactSource to fail when no mirror has an image.
	// By default the source is tried last.
	SourcePolicy SourcePolicy `json:"sourcePolicy,omitempty"`
}

// Domain returns the cluster's DNS domain, without a trailing dot.
func (c *Config) Domain() string {
	return c.Metadata.Name + "." + strings.TrimSuffix(c.BaseDomain, ".")
}

// Masters returns the number of control-plane machines.
func (c *Config) Masters() int { return c.ControlPlane.Replicas }

// Arbiters returns the number of arbiter machines.
func (c *Config) Arbiters() int {
	if c.Arbiter == nil {
		return 0
	}
	return c.Arbiter.Replicas
}

// Workers returns the number of compute machines.
func (c *Config) Workers() int {
	workers := 0
	for _, pool := range c.Compute {
		workers += pool.Replicas
	}
	return workers
}

// SSHKeys returns the authorized keys, without blank lines or comment lines.
func (c *Config) SSHKeys() []string {
	var keys []string
	for line := range strings.Lines(c.SSHKey) {
		if key := strings.TrimSpace(line); key != "" && key[0] != '#' {
			keys = append(keys, key)
		}
	}
	return keys
}

// Mirrors returns the image mirrors, under whichever field the file lists them.
func (c *Config) Mirrors() []Mirror {
	if len(c.ImageDigestSources) > 0 {
		return c.ImageDigestSources
	}
	return c.ImageContentSources
}
