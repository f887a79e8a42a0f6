package render

import (
	"cmp"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machine "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
)

const providerKind = "AWSMachineProviderConfig"

// machines completes a pool's settings from the facts. It has no AMI where the image is yet to be copied.
func (d design) machines(role string) installconfig.AWSMachines {
	pool := d.config.AWSMachines(role)
	pool.Type = d.pool(role).Answer.Type
	pool.AMIID = cmp.Or(pool.AMIID, d.Image)
	pool.IAMProfile = cmp.Or(pool.IAMProfile, d.names.Profile(role))
	pool.AdditionalSecurityGroupIDs = sorted(pool.AdditionalSecurityGroupIDs)
	return pool
}

// ProviderSpec implements cloud.Dialect.
func (d design) ProviderSpec(role, zone string) runtime.Object {
	spec := d.template(role)
	subnet, _ := d.network.subnet(installconfig.ClusterNode, zone)
	spec.Placement.AvailabilityZone, spec.Subnet = zone, named(subnet.ID)
	if d.aws.VPC.Exists() {
		spec.Subnet = machine.AWSResourceReference{ID: &subnet.ID}
	}
	return spec
}

// MasterTemplate implements cloud.Dialect.
func (d design) MasterTemplate(zones []string) (runtime.Object, *machinev1.FailureDomains) {
	domains := make([]machinev1.AWSFailureDomain, len(zones))
	for i, zone := range zones {
		subnet, _ := d.network.subnet(installconfig.ClusterNode, zone)
		reference := machinev1.AWSResourceReference{
			Type: machinev1.AWSFiltersReferenceType, Filters: &[]machinev1.AWSResourceFilter{{Name: capi.NameFilter, Values: []string{subnet.ID}}},
		}
		if d.aws.VPC.Exists() {
			reference = machinev1.AWSResourceReference{Type: machinev1.AWSIDReferenceType, ID: &subnet.ID}
		}
		domains[i] = machinev1.AWSFailureDomain{Placement: machinev1.AWSFailureDomainPlacement{AvailabilityZone: zone}, Subnet: &reference}
	}
	return d.template(installconfig.MasterPool), &machinev1.FailureDomains{Platform: configv1.AWSPlatformType, AWS: &domains}
}

// MachineSetName implements cloud.Dialect.
func (d design) MachineSetName(zone string) string { return string(d.names) + "-worker-" + zone }

// template describes a pool's machines, apart from where they go.
func (d design) template(role string) *machine.AWSMachineProviderConfig {
	pool := d.machines(role)
	spec := &machine.AWSMachineProviderConfig{
		TypeMeta:               metav1.TypeMeta{APIVersion: machine.GroupVersion.String(), Kind: providerKind},
		InstanceType:           pool.Type,
		AMI:                    machine.AWSResourceReference{ID: &pool.AMIID},
		Placement:              machine.Placement{Region: d.Region},
		BlockDevices:           []machine.BlockDeviceMappingSpec{{EBS: rootDevice(pool.RootVolume)}},
		IAMInstanceProfile:     &machine.AWSResourceReference{ID: &pool.IAMProfile},
		SecurityGroups:         []machine.AWSResourceReference{named(d.names.SecurityGroup(layout.NodeGroup)), named(d.names.SecurityGroup(layout.LBGroup))},
		Tags:                   []machine.TagSpecification{{Name: d.names.ClusterTag(), Value: layout.Owned}},
		MetadataServiceOptions: machine.MetadataServiceOptions{Authentication: machine.MetadataServiceAuthentication(pool.MetadataService.Authentication)},
		UserDataSecret:         &corev1.LocalObjectReference{Name: role + "-user-data"},
		CredentialsSecret:      &corev1.LocalObjectReference{Name: "aws-cloud-credentials"},
	}
	if pool.AMIID == "" {
		spec.AMI = named(d.names.ImageTag(d.Region))
	}
	if role == installconfig.MasterPool {
		spec.SecurityGroups = append(spec.SecurityGroups, named(d.names.SecurityGroup(layout.ControlPlaneGroup)))
		spec.LoadBalancers = []machine.LoadBalancerReference{{Name: d.names.InternalLB(), Type: machine.NetworkLoadBalancerType}}
		if d.config.PublicAPI() {
			spec.LoadBalancers = append(spec.LoadBalancers, machine.LoadBalancerReference{Name: d.names.ExternalLB(), Type: machine.NetworkLoadBalancerType})
		}
	}
	for _, id := range pool.AdditionalSecurityGroupIDs {
		spec.SecurityGroups = append(spec.SecurityGroups, machine.AWSResourceReference{ID: &id})
	}
	for _, key := range slices.Sorted(maps.Keys(d.aws.UserTags)) {
		spec.Tags = append(spec.Tags, machine.TagSpecification{Name: key, Value: d.aws.UserTags[key]})
	}
	return spec
}

func rootDevice(volume installconfig.AWSVolume) *machine.EBSBlockDeviceSpec {
	device := &machine.EBSBlockDeviceSpec{Encrypted: new(true), VolumeType: new(string(volume.Type)), VolumeSize: new(int64(volume.Size))}
	if volume.IOPS > 0 {
		device.Iops = new(int64(volume.IOPS))
	}
	if volume.KMSKeyARN != "" {
		device.KMSKey.ARN = &volume.KMSKeyARN
	}
	return device
}

// named refers to something whose ID is not known until it is made.
func named(name string) machine.AWSResourceReference {
	return machine.AWSResourceReference{Filters: []machine.Filter{{Name: capi.NameFilter, Values: []string{name}}}}
}
