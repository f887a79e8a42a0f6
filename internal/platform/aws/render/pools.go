package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// typesFor lists the instance types that a pool may have, best first.
func typesFor(config *installconfig.Config, pool installconfig.AWSMachines) []string {
	size := "xlarge"
	if pool.Role == installconfig.MasterPool && pool.Replicas == 1 {
		size = "2xlarge"
	}
	switch {
	case pool.Type != "":
		return []string{pool.Type}
	case config.ControlPlane.Architecture == installconfig.ARM64:
		return []string{"m6g." + size, "m7g." + size}
	default:
		return []string{"m6i." + size, "m5." + size, "r5." + size, "m7i." + size, "c5.2xlarge", "m5.2xlarge"}
	}
}

// defaultZones leaves out us-east-1e, which has next to none of today's instance types.
func defaultZones(all []string) []string {
	return slices.DeleteFunc(sorted(all), func(zone string) bool { return zone == "us-east-1e" })
}

// checkType holds a type that the user named to OpenShift's needs.
func (j *judge) checkType(pool installconfig.AWSMachines) (exists bool) {
	if pool.Type == "" {
		return true
	}
	field := pool.Field("type")
	i := slices.IndexFunc(j.sizes, func(size types.InstanceTypeInfo) bool { return string(size.InstanceType) == pool.Type })
	if i < 0 {
		j.Fail(field, pool.Type+" is not an instance type of "+j.Config.Platform.AWS.Region, "name another, or remove it for the default")
		return false
	}
	size, needCPUs, needGiB := j.sizes[i], int32(4), 16.0
	if pool.Role == installconfig.WorkerPool {
		needCPUs, needGiB = 2, 8
	}
	if cpus, gib := aws.ToInt32(size.VCpuInfo.DefaultVCpus), float64(aws.ToInt64(size.MemoryInfo.SizeInMiB))/1024; cpus < needCPUs || gib < needGiB {
		j.Fail(field, fmt.Sprintf("%s has %d vCPUs and %.3g GiB, too little for a %s", pool.Type, cpus, gib, pool.Role),
			fmt.Sprintf("name a type with at least %d and %g", needCPUs, needGiB))
	}
	want := types.ArchitectureTypeX8664
	if j.Config.ControlPlane.Architecture == installconfig.ARM64 {
		want = types.ArchitectureTypeArm64
	}
	if !slices.Contains(size.ProcessorInfo.SupportedArchitectures, want) {
		j.Fail(field, fmt.Sprintf("%s cannot run %s, the cluster's architecture", pool.Type, j.Config.ControlPlane.Architecture),
			"name a type that can, or change the pools' architecture")
	}
	return true
}

// place chooses a pool's type and zones.
func (j *judge) place(pool installconfig.AWSMachines, known *facts) poolChoice {
	zones, fixed := j.zonesFor(pool, known)
	// The first of the types that are in most zones wins.
	candidates := typesFor(j.Config, pool)
	best := slices.MaxFunc(candidates, func(a, b string) int { return len(j.offering(a, zones)) - len(j.offering(b, zones)) })
	offered := j.offering(best, zones)
	if len(offered) < len(zones) && (fixed || len(offered) == 0) {
		lacking := slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return slices.Contains(offered, zone) })
		j.Fail(pool.Field("type"), best+" is not offered in "+strings.Join(lacking, ", "), "name another type, or other zones for the pool")
	}
	return poolChoice{Type: best, Zones: offered}
}

// zonesFor lists the zones that a pool may take. They are fixed if they follow from something that the user wrote.
func (j *judge) zonesFor(pool installconfig.AWSMachines, known *facts) (zones []string, fixed bool) {
	usable, problem, fallback := sorted(j.zones), " is not an available zone of this account", known.Zones
	exists := j.Config.Platform.AWS.VPC.Exists()
	if exists {
		usable = zonesOf(existingNetwork(j.Config, known.VPC.Answer).serving(installconfig.ClusterNode))
		problem, fallback = " has no subnet for nodes among those listed", usable
	}
	if len(pool.Zones) == 0 {
		if len(fallback) == 0 {
			j.Fail("platform.aws.region", "has no available zone", "choose another region, or try again later")
		}
		return fallback, exists
	}
	for i, zone := range pool.Zones {
		if slices.Contains(usable, zone) {
			zones = append(zones, zone)
		} else {
			j.Fail(document.Index(pool.Field("zones"), i), zone+problem, "use some of "+strings.Join(usable, ", "))
		}
	}
	return zones, true
}

// offering keeps those of the zones that offer an instance type.
func (s *survey) offering(name string, zones []string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool {
		return !slices.ContainsFunc(s.offerings, func(offer types.InstanceTypeOffering) bool {
			return string(offer.InstanceType) == name && aws.ToString(offer.Location) == zone
		})
	})
}
