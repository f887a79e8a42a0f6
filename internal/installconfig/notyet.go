package installconfig

import (
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// The words for what openshift-install can do and Slipway cannot.
const (
	notYet    = "is not supported yet"
	notYetFix = "remove it, or use openshift-install"
)

// refuseUnknown names fields under parent that only openshift-install knows. Unlike
// other unknown fields they never pass, since the cluster would not be the one that was asked for.
func (l *loader) refuseUnknown(parent string, names ...string) {
	for _, name := range names {
		l.reword(strings.TrimPrefix(parent+"."+name, "."), notYet, notYetFix)
	}
}

// reword replaces what a general check found in a field, if anything, by an error that knows more.
func (l *loader) reword(field, problem, fix string) {
	if i := slices.IndexFunc(l.findings, func(f diag.Finding) bool { return strings.EqualFold(f.Field, field) }); i >= 0 {
		l.findings[i].Severity, l.findings[i].Problem, l.findings[i].Fix = diag.Error, problem, fix
	}
}

// refuseValue names the values of a field that only openshift-install knows, and reports whether it has one.
func (l *loader) refuseValue(field string, values ...string) bool {
	value, found := matchCase(l.unknownValues[field], values...)
	if found {
		l.reword(field, value+" "+notYet, "choose another, or use openshift-install")
	}
	return found
}

// onlyDefaults holds the fields of a cloud that a file may have as long as they ask for nothing.
type onlyDefaults struct {
	// UserProvisionedDNS can only be Disabled so far: the cluster's records are in the cloud's DNS.
	UserProvisionedDNS Toggle `json:"userProvisionedDNS,omitempty"`
	// IPFamily can only be IPv4 so far.
	IPFamily string `json:"ipFamily,omitempty"`
}

// refuseCloudExtras refuses what Slipway can do on no cloud. The cloud's settings are at a path.
func (l *loader) refuseCloudExtras(at string, settings *onlyDefaults) {
	if settings.UserProvisionedDNS == Enabled {
		l.fail(at+".userProvisionedDNS", notYet, notYetFix)
	}
	if settings.IPFamily, _ = matchCase(settings.IPFamily, "IPv4"); settings.IPFamily != "" && settings.IPFamily != "IPv4" {
		l.fail(at+".ipFamily", "anything but IPv4 "+notYet, notYetFix)
	}
	l.refuseUnknown("", "osImageStream")
	for path := range l.pools() {
		l.refuseUnknown(path, "diskSetup")
	}
	for i, entry := range l.Networking.MachineNetwork {
		if entry.CIDR.Addr().Is6() {
			l.fail(document.Index("networking.machineNetwork", i)+".cidr", "IPv6 on a cloud "+notYet, notYetFix)
		}
	}
}

// poolSettings lists every path at which a cloud's settings for machines can be written.
func (l *loader) poolSettings(cloud PlatformName) []string {
	paths := []string{defaultSettingsPath(cloud)}
	for pool := range l.pools() {
		paths = append(paths, settingsPath(cloud, pool))
	}
	return paths
}
