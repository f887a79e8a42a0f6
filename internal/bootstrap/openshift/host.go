package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/bootstrap"
)

// hostFiles let the node pull images as the cluster will.
func hostFiles(s Settings) ([]ignition.File, error) {
	registries, err := registriesConf(s.Mirrors)
	profile, manager := proxyFiles(s.Proxy)
	return []ignition.File{
		bootstrap.File("/root/.docker/config.json", 0o600, s.PullSecret),
		bootstrap.File("/etc/containers/registries.conf", 0o644, registries),
		bootstrap.File("/etc/pki/ca-trust/source/anchors/ca.crt", 0o600, []byte(s.TrustBundle)),
		bootstrap.File("/etc/profile.d/proxy.sh", 0o600, profile),
		bootstrap.File("/etc/systemd/system.conf.d/10-default-env.conf", 0o600, manager),
		bootstrap.File("/etc/ignition-machine-config-encapsulated.json", 0o600, fipsMachineConfig(s.FIPS)),
	}, err
}

// fipsMachineConfig is where the boot image's initramfs looks to see whether it must reboot into FIPS mode.
func fipsMachineConfig(fips bool) []byte {
	const format = `{"metadata":{"name":"bootstrap-fips"},"spec":{"fips":%t,"kernelArguments":[],"config":{"ignition":{"version":"3.2.0"}}}}`
	return fmt.Appendf(nil, format, fips)
}

// proxyFiles set the proxy for root's login shells, and for every unit.
func proxyFiles(proxy configv1.ProxyStatus) (profile, manager []byte) {
	manager = []byte("[Manager]\n")
	for _, v := range []variable{{"HTTP_PROXY", proxy.HTTPProxy}, {"HTTPS_PROXY", proxy.HTTPSProxy}, {"NO_PROXY", proxy.NoProxy}} {
		if v.value != "" {
			profile = fmt.Appendf(profile, "export %s\n", v.shell())
			manager = fmt.Appendf(manager, "DefaultEnvironment=%s\n", v.systemd())
		}
	}
	return profile, manager
}

// registry is an entry of containers-registries.conf(5).
type registry struct {
	Prefix     string   `toml:"prefix"`
	Location   string   `toml:"location,omitempty"`
	Blocked    bool     `toml:"blocked,omitempty"`
	DigestOnly bool     `toml:"mirror-by-digest-only"`
	Mirrors    []mirror `toml:"mirror"`
}

type mirror struct {
	Location string `toml:"location"`
}

// registriesConf has one entry for each source, since podman would read only one of several.
func registriesConf(sources []configv1.ImageDigestMirrors) ([]byte, error) {
	var registries []*registry
	bySource := map[string]*registry{}
	for _, source := range sources {
		if len(source.Mirrors) == 0 {
			continue
		}
		entry := bySource[source.Source]
		if entry == nil {
			entry = &registry{Prefix: source.Source, DigestOnly: true}
			if !strings.HasPrefix(source.Source, "*.") {
				entry.Location = source.Source
			}
			registries, bySource[source.Source] = append(registries, entry), entry
		}
		entry.Blocked = entry.Blocked || source.MirrorSourcePolicy == configv1.NeverContactSource
		for _, location := range source.Mirrors {
			if m := (mirror{string(location)}); !slices.Contains(entry.Mirrors, m) {
				entry.Mirrors = append(entry.Mirrors, m)
			}
		}
	}
	return toml.Marshal(map[string][]*registry{"registry": registries})
}
