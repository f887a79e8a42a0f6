package installconfig

import (
	"fmt"
	"slices"
	"strings"

	"slipway/internal/document"
)

// isAWSID reports whether text looks like the ID of an EC2 resource, such as ami-0a1b2c3d.
func isAWSID(kind, text string) bool {
	digits, found := strings.CutPrefix(text, kind+"-")
	return found && digits != "" && strings.Trim(digits, "0123456789abcdef") == ""
}

func (l *loader) checkAWSPools() {
	l.checkAWSPool(defaultSettingsPath(PlatformAWS), l.Platform.AWS.DefaultMachinePlatform)
	for path, pool := range l.pools() {
		if !strings.EqualFold(pool.Name, "edge") {
			l.checkAWSPool(settingsPath(PlatformAWS, path), pool.Platform.AWS)
		}
	}
	l.checkAWSIOPS(l.AWSMachines(MasterPool))
	l.checkAWSIOPS(l.AWSMachines(WorkerPool))
}

// checkAWSPool checks each setting where it is written.
func (l *loader) checkAWSPool(path string, pool *AWSPool) {
	if pool == nil {
		return
	}
	l.checkAWSZones(path+".zones", pool.Zones)
	l.checkAWSVolume(path+".rootVolume", pool.RootVolume)
	l.checkAWSSecurityGroups(path+".additionalSecurityGroupIDs", pool.AdditionalSecurityGroupIDs)
	if pool.Type = strings.ToLower(strings.TrimSpace(pool.Type)); pool.Type != "" && !matches(`^[a-z0-9-]+\.[a-z0-9-]+$`, pool.Type) {
		l.fail(path+".type", "is not an instance type", "write one such as m6i.xlarge")
	}
	if pool.AMIID = strings.TrimSpace(pool.AMIID); pool.AMIID != "" && !isAWSID("ami", pool.AMIID) {
		l.fail(path+".amiID", "is not an image's ID", "write one such as ami-0a1b2c3d4e5f67890")
	}
	const iamName = `^[\w+=,.@-]{0,128}$`
	switch {
	case pool.IAMRole != "" && pool.IAMProfile != "":
		l.fail(path+".iamRole", "is set beside iamProfile, which brings its own role", "keep one of the two")
	case !matches(iamName, pool.IAMRole):
		l.fail(path+".iamRole", "is not a role's name", "write the name alone, without an ARN or a path")
	case !matches(iamName, pool.IAMProfile):
		l.fail(path+".iamProfile", "is not an instance profile's name", "write the name alone, without an ARN or a path")
	}
}

func (l *loader) checkAWSZones(path string, zones []string) {
	region := l.Platform.AWS.Region
	if !isAWSRegion(region) {
		return
	}
	for i := range zones {
		zones[i] = strings.ToLower(strings.TrimSpace(zones[i]))
		switch suffix, inRegion := strings.CutPrefix(zones[i], region); {
		case inRegion && strings.HasPrefix(suffix, "-"):
			l.fail(document.Index(path, i), "a Local or Wavelength Zone "+notYet, "use an availability zone, such as "+region+"a")
		case !inRegion || len(suffix) != 1:
			l.fail(document.Index(path, i), "is not a zone of the region "+region, "write one such as "+region+"a")
		case slices.Contains(zones[:i], zones[i]):
			l.fail(document.Index(path, i), "repeats "+zones[i], "list it once")
		}
	}
}

func (l *loader) checkAWSVolume(path string, volume AWSVolume) {
	const imageSize = 16
	if volume.Size != 0 && volume.Size < imageSize {
		l.fail(path+".size", fmt.Sprintf("is less than the %d GiB of the boot image", imageSize), "use 100 or more")
	}
	if volume.IOPS < 0 {
		l.fail(path+".iops", "is negative", "use a positive number, or remove it")
	}
	if key := volume.KMSKeyARN; key != "" && !matches(`^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:(key|alias)/\S+$`, key) {
		l.fail(path+".kmsKeyARN", "is not a KMS key's ARN", "write arn:aws:kms:REGION:ACCOUNT:key/ID")
	} else if region := l.Platform.AWS.Region; key != "" && isAWSRegion(region) && !strings.Contains(key, ":kms:"+region+":") {
		l.fail(path+".kmsKeyARN", "is a key of another region", "use one in "+region)
	}
}

// checkAWSIOPS looks at the completed volume, since its type and its rate may be written in different places.
func (l *loader) checkAWSIOPS(machines AWSMachines) {
	volume, field := machines.RootVolume, machines.Field("rootVolume.iops")
	switch provisioned := volume.Type == IO1 || volume.Type == IO2; {
	case provisioned && volume.IOPS == 0:
		l.fail(strings.TrimSuffix(machines.Field("rootVolume.type"), "type")+"iops", fmt.Sprintf("is missing, and a volume of type %s needs it", volume.Type), "add it, or use gp3")
	case !provisioned && volume.Type != GP3 && volume.IOPS > 0:
		l.fail(field, fmt.Sprintf("cannot be set for a volume of type %s", volume.Type), "remove it, or use gp3, io1 or io2")
	}
}

func (l *loader) checkAWSSecurityGroups(path string, ids []string) {
	const limit = 10
	switch {
	case len(ids) > 0 && !l.Platform.AWS.VPC.Exists():
		l.fail(path, "must be in the cluster's VPC, which does not exist yet", "list their VPC's subnets under "+AWSSubnetsField+", or remove them")
	case len(ids) > limit:
		l.fail(path, fmt.Sprintf("has %d groups", len(ids)), fmt.Sprintf("use at most %d", limit))
	}
	for i, id := range ids {
		if !isAWSID("sg", id) {
			l.fail(document.Index(path, i), "is not a security group's ID", "write one such as sg-0a1b2c3d4e5f67890")
		} else if slices.Contains(ids[:i], id) {
			l.fail(document.Index(path, i), "repeats "+id, "list it once")
		}
	}
}
