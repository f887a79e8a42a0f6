package installconfig

// PlatformName is a platform's key under `platform`.
type PlatformName string

// The supported platforms.
const (
	PlatformLocal    PlatformName = "local"
	PlatformNone     PlatformName = "none"
	PlatformExternal PlatformName = "external"
)

// Platform says where a cluster's machines come from.
type Platform struct {
	// Local runs the nodes as containers on this machine.
	Local *Local `json:"local,omitempty"`
	// None is for machines, DNS and load balancers that you provide.
	None *None `json:"none,omitempty"`
	// External is like none, on infrastructure whose provider supplies its own cluster components.
	External *External `json:"external,omitempty"`
}

// Local configures a cluster on this machine.
type Local struct {
	// Isolated cuts all traffic from the cluster to the outside.
	Isolated bool `json:"isolated,omitempty"`
}

// None has no settings.
type None struct{}

// External configures a cluster on a provider that OpenShift has no built-in support for.
type External struct {
	// PlatformName is the provider's name, for information only.
	PlatformName string `json:"platformName,omitempty"`
	// CloudControllerManager is External when you add the provider's cloud
	// controller manager to the manifests. New nodes then wait for it.
	CloudControllerManager CloudControllerManager `json:"cloudControllerManager,omitempty"`
}

// Name returns the platform that is set, or "" when none is.
func (p Platform) Name() PlatformName {
	switch {
	case p.Local != nil:
		return PlatformLocal
	case p.None != nil:
		return PlatformNone
	case p.External != nil:
		return PlatformExternal
	default:
		return ""
	}
}
