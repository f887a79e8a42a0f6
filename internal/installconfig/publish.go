package installconfig

// Publish says who can reach a cluster's endpoints.
type Publish string

// The ways to publish a cluster.
const (
	PublishExternal Publish = "External"
	PublishInternal Publish = "Internal"
	PublishMixed    Publish = "Mixed"
)

// Values implements Enum.
func (Publish) Values() []string { return names(PublishExternal, PublishInternal, PublishMixed) }

// Scope says who can reach one endpoint.
type Scope string

// The scopes. Empty means External.
const (
	ScopeExternal Scope = "External"
	ScopeInternal Scope = "Internal"
)

// Values implements Enum.
func (Scope) Values() []string { return names(ScopeExternal, ScopeInternal) }

// OperatorPublishing says who can reach each endpoint of a Mixed cluster.
type OperatorPublishing struct {
	// APIServer is External (the default) or Internal.
	APIServer Scope `json:"apiserver,omitempty"`
	// Ingress is External (the default) or Internal.
	Ingress Scope `json:"ingress,omitempty"`
}

// PublicAPI reports whether the API can be reached from the internet.
func (c *Config) PublicAPI() bool { return c.isPublic(c.OperatorPublishingStrategy.APIServer) }

// PublicIngress reports whether the default router can be reached from the internet.
func (c *Config) PublicIngress() bool { return c.isPublic(c.OperatorPublishingStrategy.Ingress) }

func (c *Config) isPublic(scope Scope) bool {
	return c.Publish != PublishInternal && scope != ScopeInternal
}
