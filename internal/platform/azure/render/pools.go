package render

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// choose settles a pool's size, zones and image, and checks all else that it names.
func (s *survey) choose(ctx context.Context, pool installconfig.AzureMachines) (choice poolChoice) {
	sizes := s.sizes()
	if len(sizes) == 0 {
		return choice // There is no such region, or no answer.
	}
	s.findBelongings(ctx, pool)
	z, offered := sizes[strings.ToLower(pool.Type)]
	switch field := pool.Field("type"); {
	case !offered:
		fix := `set one that "az vm list-skus" shows there`
		if near, found := document.Nearest(strings.ToLower(pool.Type), slices.Sorted(maps.Keys(sizes))); found {
			fix += ", such as " + sizes[near].name
		}
		s.Fail(field, s.azure.Region+" has no size "+pool.Type, fix)
		return choice
	case z.forbidden:
		s.Fail(field, "the subscription may not have "+z.name+" in "+s.azure.Region, "set another size, or ask Azure's support for this one")
		return choice
	}
	s.checkFitness(pool, z)
	s.checkFeatures(pool, z)
	return poolChoice{
		Size: z.name, Zones: s.chooseZones(pool, z), Gen2: z.boots("V2"), Image: s.findImage(ctx, pool, z),
		Accelerated: pool.VMNetworkingType != installconfig.AzureBasic && z.can(acceleratedNetworking),
	}
}

const acceleratedNetworking = "AcceleratedNetworkingEnabled"

// processor is Azure's name for the cluster's architecture.
func (s *survey) processor() string {
	if s.Config.ControlPlane.Architecture == installconfig.ARM64 {
		return "Arm64"
	}
	return "x64"
}

// checkFitness checks that OpenShift can run on a size.
func (s *survey) checkFitness(pool installconfig.AzureMachines, z size) {
	cpus, memory := 2.0, 8.0
	if pool.Role == installconfig.MasterPool {
		cpus, memory = 4, 16
	}
	if z.below("vCPUsAvailable", cpus) || z.below("MemoryGB", memory) {
		s.Fail(pool.Field("type"), z.name+" is too small for a "+pool.Role, fmt.Sprintf("choose a size with at least %g vCPUs and %g GB", cpus, memory))
	}
	if has := z.capabilities["CpuArchitectureType"]; has != "" && !strings.EqualFold(has, s.processor()) {
		s.Fail(pool.Field("type"), fmt.Sprintf("%s has an %s processor, but the cluster's architecture is %s", z.name, has, s.Config.ControlPlane.Architecture),
			"change one of the two")
	}
}

// checkFeatures checks that a size can do what the pool asks.
func (s *survey) checkFeatures(pool installconfig.AzureMachines, z size) {
	confidential := z.capabilities["ConfidentialComputingType"] != ""
	for _, feature := range []struct {
		field, name   string
		asked, absent bool
	}{
		{"osDisk.diskType", "Premium_LRS disks", pool.OSDisk.DiskType == installconfig.AzurePremiumSSD, z.lacks("PremiumIO")},
		{"encryptionAtHost", "encryption at host", pool.EncryptionAtHost, z.lacks("EncryptionAtHostSupported")},
		{"vmNetworkingType", "accelerated networking", pool.VMNetworkingType == installconfig.AzureAccelerated, !z.can(acceleratedNetworking)},
		{"settings.securityType", "confidential computing", pool.SecurityType() == installconfig.AzureConfidentialVM, !confidential},
		{"settings.securityType", "trusted launch", pool.SecurityType() == installconfig.AzureTrustedLaunch, z.can("TrustedLaunchDisabled") || confidential || !z.boots("V2")},
	} {
		if feature.asked && feature.absent {
			s.Fail(pool.Field(feature.field), z.name+" does not support "+feature.name, "change this, or the size")
		}
	}
}

// chooseZones keeps the user's order, and never gives up zones unasked.
func (s *survey) chooseZones(pool installconfig.AzureMachines, z size) []string {
	zones, field := pool.Zones, pool.Field("zones")
	switch unusable := without(without(zones, z.zones), []string{""}); {
	case len(unusable) > 0 && !z.zonal:
		s.Fail(field, s.azure.Region+" has no zones for "+z.name, "remove them")
	case z.zonal && len(z.zones) == 0 && !slices.Contains(zones, ""):
		s.Fail(field, "the subscription may not have "+z.name+" in any zone of "+s.azure.Region, `choose another size, or do without zones by setting this to [""]`)
	case len(unusable) > 0:
		s.Fail(field, "the subscription cannot have "+z.name+" in zone "+strings.Join(unusable, " or "), "choose among "+strings.Join(z.zones, ", "))
	}
	if len(zones) == 0 {
		zones = z.zones
	}
	if len(zones) == 0 {
		zones = []string{""}
	}
	if pool.UltraSSDCapability == installconfig.Enabled {
		s.checkUltraDisks(pool, z, zones)
	}
	return zones
}

func (s *survey) checkUltraDisks(pool installconfig.AzureMachines, z size, zones []string) {
	switch field, lacking := pool.Field("ultraSSDCapability"), without(zones, z.ultraZones); {
	case len(lacking) == 0:
	case zones[0] == "":
		s.Fail(field, "needs zones, since machines without one join an availability set", "remove it, or use zones")
	default:
		s.Fail(field, z.name+" cannot attach ultra disks in zone "+strings.Join(lacking, " or "), "change the size or the zones, or remove this")
	}
}
