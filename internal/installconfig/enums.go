package installconfig

// Enum is a type of text with a fixed set of values. A file may write them in any letter case.
type Enum interface {
	Values() []string
}

func names[T ~string](values ...T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// Architecture is a CPU architecture, named as Go and Kubernetes name it.
type Architecture string

// The architectures.
const (
	AMD64   Architecture = "amd64"
	ARM64   Architecture = "arm64"
	PPC64LE Architecture = "ppc64le"
	S390X   Architecture = "s390x"
)

// Values implements Enum.
func (Architecture) Values() []string { return names(AMD64, ARM64, PPC64LE, S390X) }

// Toggle is a setting that is Enabled or Disabled.
type Toggle string

// The states of a Toggle.
const (
	Enabled  Toggle = "Enabled"
	Disabled Toggle = "Disabled"
)

// Values implements Enum.
func (Toggle) Values() []string { return names(Enabled, Disabled) }

// TrustBundlePolicy says when the Proxy object refers to the additional trust bundle.
type TrustBundlePolicy string

// The trust bundle policies.
const (
	TrustProxyOnly TrustBundlePolicy = "Proxyonly"
	TrustAlways    TrustBundlePolicy = "Always"
)

// Values implements Enum.
func (TrustBundlePolicy) Values() []string { return names(TrustProxyOnly, TrustAlways) }

// CredentialsMode says how a cluster gets cloud credentials.
type CredentialsMode string

// The credentials modes.
const (
	CredentialsMint        CredentialsMode = "Mint"
	CredentialsPassthrough CredentialsMode = "Passthrough"
	CredentialsManual      CredentialsMode = "Manual"
)

// Values implements Enum.
func (CredentialsMode) Values() []string {
	return names(CredentialsMint, CredentialsPassthrough, CredentialsManual)
}

// SourcePolicy says whether a mirrored source may still be contacted.
type SourcePolicy string

// The source policies. Empty means AllowContactingSource.
const (
	AllowContactingSource SourcePolicy = "AllowContactingSource"
	NeverContactSource    SourcePolicy = "NeverContactSource"
)

// Values implements Enum.
func (SourcePolicy) Values() []string { return names(AllowContactingSource, NeverContactSource) }

// CPUPartitioningMode says which nodes can reserve CPUs for the cluster's own pods.
type CPUPartitioningMode string

// The partitioning modes. Empty means None.
const (
	CPUPartitioningNone     CPUPartitioningMode = "None"
	CPUPartitioningAllNodes CPUPartitioningMode = "AllNodes"
)

// Values implements Enum.
func (CPUPartitioningMode) Values() []string {
	return names(CPUPartitioningNone, CPUPartitioningAllNodes)
}

// FeatureSet names a group of feature gates. Empty means the default set.
type FeatureSet string

// The feature sets.
const (
	TechPreviewNoUpgrade FeatureSet = "TechPreviewNoUpgrade"
	DevPreviewNoUpgrade  FeatureSet = "DevPreviewNoUpgrade"
	CustomNoUpgrade      FeatureSet = "CustomNoUpgrade"
	OKD                  FeatureSet = "OKD"
)

// Values implements Enum.
func (FeatureSet) Values() []string {
	return names(TechPreviewNoUpgrade, DevPreviewNoUpgrade, CustomNoUpgrade, OKD)
}

// CloudControllerManager says whether an external platform brings its own cloud controller manager.
type CloudControllerManager string

// The choices of cloud controller manager. Load turns None into the empty value.
const (
	CloudControllerManagerNone     CloudControllerManager = "None"
	CloudControllerManagerExternal CloudControllerManager = "External"
)

// Values implements Enum.
func (CloudControllerManager) Values() []string {
	return names(CloudControllerManagerNone, CloudControllerManagerExternal)
}
