package machineconfig_test

import (
	"testing"

	"slipway/internal/machineconfig"
)

func TestContainersRefuseReservedAndVolatilePathsOfEveryKind(t *testing.T) {
	spec := ignition("3.5.0", `storage: {files: [{path: /etc/own/a}, {path: /etc/owner}], directories: [{path: /run/a}], `+
		`links: [{path: /etc/own/b, target: /dev/null}]}, systemd: {units: [{name: own.service, mask: true}]}`)
	expect(t, mustParse(t, manifest("a", machineconfig.Worker, spec))[0].CheckContained("/etc/own", "own.service"),
		"error storage.files[0]: belongs to", "error storage.directories[0]: is in a directory that does not outlast",
		"error storage.links[0]: belongs to", "error systemd.units[0]: belongs to")
}
