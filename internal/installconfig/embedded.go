package installconfig

import (
	"fmt"
	"net/url"
	"strings"

	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
)

// Embedded returns the install-config that the cluster keeps in the ConfigMap
// cluster-config-v1. Operators read it, so it has only fields that OpenShift
// knows; a ConfigMap is not secret, so it has no credentials
// but those that EmbedsProxyLogin allows.
func (c *Config) Embedded() ([]byte, error) {
	public := *c
	public.PullSecret = ""
	public.ControlPlane = ControlPlane{MachinePool: c.ControlPlane.MachinePool}
	if c.Platform.Local != nil {
		public.Platform = Platform{None: &None{}}
	}
	if c.Proxy != nil && !c.EmbedsProxyLogin() {
		public.Proxy = &Proxy{
			HTTPProxy:  withoutUser(c.Proxy.HTTPProxy),
			HTTPSProxy: withoutUser(c.Proxy.HTTPSProxy),
			NoProxy:    c.Proxy.NoProxy,
		}
	}
	text, err := yaml.Marshal(public)
	if len(text) > MaxSize {
		return nil, diag.List{c.Fault("", fmt.Sprintf("is larger than the limit of %d MiB once its defaults and aliases are written out", MaxSize>>20), sizeFix)}
	}
	return text, err
}

// EmbedsProxyLogin reports whether the embedded install-config keeps a proxy's password. On the bootstrap
// node, the cloud credential operator learns its way to the cloud from there alone.
func (c *Config) EmbedsProxyLogin() bool {
	return c.Platform.IsCloud() && c.CredentialsMode != CredentialsManual &&
		c.Proxy != nil && strings.Contains(c.Proxy.HTTPProxy+c.Proxy.HTTPSProxy, "@")
}

func withoutUser(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User = nil
	return parsed.String()
}
