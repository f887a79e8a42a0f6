package openshift

import (
	"fmt"
	"strconv"
	"strings"
)

// variable is the only way in which a user's text reaches a script or a unit.
type variable struct{ name, value string }

// shell is an assignment in which no character of the value is special.
func (v variable) shell() string {
	return v.name + "='" + strings.ReplaceAll(v.value, "'", `'\''`) + "'"
}

// systemd is the same for an environment setting, which reads C's escapes and expands %.
func (v variable) systemd() string {
	return strings.ReplaceAll(strconv.Quote(v.name+"="+v.value), "%", "%%")
}

// settingsScript defines the variables that the node's programs read.
func settingsScript(s Settings) []byte {
	nodeIP, _ := s.NodeIP.MarshalText() // It cannot fail, and is empty for no address.
	script := []byte("# shellcheck shell=bash disable=SC2034\n# What is particular to this cluster.\n")
	for _, v := range []variable{
		{"release_image", s.ReleaseImage},
		{"api_host", s.APIHost},
		{"internal_api_host", s.InternalAPIHost},
		{"node_ip", string(nodeIP)},
		{"ipv6_primary", strconv.FormatBool(s.IPv6Primary)},
		{"kubelet_takes_pause_image", strconv.FormatBool(s.Version.Traits().KubeletTakesPauseImage)},
		{"installation_disk", s.InstallationDisk},
	} {
		script = fmt.Appendln(script, v.shell())
	}
	return script
}
