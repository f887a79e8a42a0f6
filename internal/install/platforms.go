package install

import (
	"fmt"
	"maps"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws"
	"slipway/internal/platform/azure"
	"slipway/internal/platform/cloud"
	"slipway/internal/platform/local"
	"slipway/internal/platform/none"
)

var platforms = map[installconfig.PlatformName]platform.Platform{
	installconfig.PlatformLocal:    local.Platform{},
	installconfig.PlatformNone:     none.Platform{},
	installconfig.PlatformExternal: none.Platform{},
	installconfig.PlatformAWS:      aws.Platform{},
	installconfig.PlatformAzure:    azure.Platform{},
}

func provisionerOf(name installconfig.PlatformName) (platform.Provisioner, error) {
	provisioner, ok := platforms[name].(platform.Provisioner)
	if !ok {
		return nil, fmt.Errorf("on the platform %s the machines are yours to make and remove; "+
			`"slipway create ignition-configs" writes what they boot from`, name)
	}
	return provisioner, nil
}

func isCloud(name installconfig.PlatformName) bool {
	_, is := platforms[name].(platform.Cloud)
	return is
}

// checkPlacement asks each cloud about the machines that are its own, in documents from anywhere.
func checkPlacement(documents document.Set) diag.List {
	var findings diag.List
	for _, name := range slices.Sorted(maps.Keys(platforms)) {
		if speaker, ok := platforms[name].(cloud.Speaker); ok {
			findings = append(findings, speaker.Vocabulary().CheckAgreement(documents)...)
		}
	}
	return findings
}
