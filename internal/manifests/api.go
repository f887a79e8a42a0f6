package manifests

import (
	"fmt"

	"slipway/internal/installconfig"
)

// APIHost is the name by which users reach the API.
func APIHost(config *installconfig.Config) string { return "api." + config.Domain() }

// InternalAPIHost is the name by which nodes reach the API and the config server.
func InternalAPIHost(config *installconfig.Config) string { return "api-int." + config.Domain() }

// APIPort is the API servers', and their load balancers'.
const APIPort = 6443

// APIURL is the address of the API at one of its names.
func APIURL(host string) string { return fmt.Sprintf("https://%s:%d", host, APIPort) }
