package bootstrap

import (
	"encoding/json"
	"net"
	"net/url"
	"strconv"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/document"
)

// ConfigServerPort is where the machine config server speaks TLS.
const ConfigServerPort = 22623

// Pointer is the config that sends a machine to the config server for its pool's real one.
// With a token, which may be empty, it is a secret.
func Pointer(host, pool string, rootCA []byte, token string) ignition.Config {
	source := url.URL{Scheme: "https", Host: net.JoinHostPort(host, strconv.Itoa(ConfigServerPort)), Path: "/config/" + pool}
	served := ignition.Resource{Source: new(source.String())}
	if token != "" {
		served.HTTPHeaders = ignition.HTTPHeaders{{Name: "Authorization", Value: new("Bearer " + token)}}
	}
	config := Config()
	config.Ignition.Config.Merge = []ignition.Resource{served}
	config.Ignition.Security.TLS.CertificateAuthorities = []ignition.Resource{inline(rootCA)}
	return config
}

// ReadPointer takes an edited pointer config, of any spec version. It returns it
// in a form that ignores layout, and a config of what it puts on the machine
// itself, or nil. That one has nothing of the section "ignition" but the version,
// so neither the config server's address nor its token.
func ReadPointer(data []byte) (pointer, additions []byte, err error) {
	var sections map[string]any
	if err := json.Unmarshal(data, &sections); err != nil {
		return nil, nil, err
	}
	if pointer, err = json.Marshal(sections); err != nil {
		return nil, nil, err
	}
	document.DropEmpty(sections)
	if len(sections) <= 1 {
		return pointer, nil, nil
	}
	header, _ := sections["ignition"].(map[string]any)
	sections["ignition"] = map[string]any{"version": header["version"]}
	additions, err = json.Marshal(sections)
	return pointer, additions, err
}
