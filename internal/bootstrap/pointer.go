package bootstrap

import (
	"net"
	"net/url"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
)

// ConfigServerPort is where the machine config server speaks TLS.
const ConfigServerPort = "22623"

// Pointer is the config that sends a machine to the config server for its pool's real one.
// With a token, which may be empty, it is a secret.
func Pointer(host, pool string, rootCA []byte, token string) ignition.Config {
	source := url.URL{Scheme: "https", Host: net.JoinHostPort(host, ConfigServerPort), Path: "/config/" + pool}
	served := ignition.Resource{Source: new(source.String())}
	if token != "" {
		served.HTTPHeaders = ignition.HTTPHeaders{{Name: "Authorization", Value: new("Bearer " + token)}}
	}
	config := Config()
	config.Ignition.Config.Merge = []ignition.Resource{served}
	config.Ignition.Security.TLS.CertificateAuthorities = []ignition.Resource{inline(rootCA)}
	return config
}
