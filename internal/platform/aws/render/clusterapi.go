package render

import (
	"maps"
	"slices"
	"strconv"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// controllerIdentity has no settings. It is there for scripts that expect openshift-install's files.
func controllerIdentity() manifests.Manifest {
	return manifests.Manifest{
		Path:   "cluster-api/01_aws-cluster-controller-identity-default.yaml",
		Object: cloud.NewObject(capi.APIVersion, "AWSClusterControllerIdentity", cloud.ClusterAPINamespace, "default", struct{}{}),
	}
}

// InfraCluster implements cloud.Dialect.
func (d design) InfraCluster() manifests.Manifest {
	spec := capi.ClusterSpec{
		Region: d.Region, AdditionalTags: d.tags(),
		Network: capi.Network{
			VPC: d.network.vpc, Subnets: d.network.subnets,
			CNI: capi.CNI{Rules: betweenNodes()}, ControlPlaneRules: d.intoMasters(), NodePortSources: d.machineNetworks(),
		},
		InternalLB: d.balancer(d.names.InternalLB(), capi.Internal, installconfig.ControlPlaneInternalLB),
		S3Bucket:   capi.Bucket{Name: d.names.Bucket(), PresignedURLDuration: "1h0m0s", BestEffortDeleteObjects: d.aws.BestEffortDeleteIgnition},
	}
	internal := &spec.InternalLB
	internal.IngressRules = []capi.IngressRule{fromGroups("Ignition configs", layout.ConfigServerPort, layout.NodeGroup, layout.ControlPlaneGroup)}
	internal.AdditionalListeners = []capi.Listener{{
		Port: layout.ConfigServerPort, Protocol: "TCP",
		HealthCheck: capi.HealthCheck{Protocol: "HTTPS", Port: strconv.Itoa(layout.ConfigServerPort), Path: "/healthz", Timing: internal.HealthCheck},
	}}
	front := internal
	if d.config.PublicAPI() {
		spec.ExternalLB = new(d.balancer(d.names.ExternalLB(), capi.InternetFacing, installconfig.ControlPlaneExternalLB))
		front = spec.ExternalLB
	}
	front.IngressRules = append(front.IngressRules, capi.IngressRule{Ports: tcp("API clients", layout.APIPort, layout.APIPort), CIDRBlocks: []string{anywhere}})
	return manifests.Manifest{Path: "cluster-api/02_infra-cluster.yaml", Object: cloud.NewObject(capi.APIVersion, capi.ClusterKind, cloud.ClusterAPINamespace, string(d.names), spec)}
}

func (d design) balancer(name, scheme string, use installconfig.AWSSubnetUse) capi.LoadBalancer {
	return capi.LoadBalancer{
		Name: name, Type: capi.NLB, Scheme: scheme, CrossZone: true, Subnets: d.aws.VPC.WithRole(use),
		HealthCheckProtocol: "HTTPS", HealthCheck: capi.Timing{IntervalSeconds: 10, TimeoutSeconds: 10, ThresholdCount: 2, UnhealthyThresholdCount: 2},
	}
}

func (d design) tags() layout.Tags {
	tags := layout.Tags{d.names.ClusterTag(): layout.Owned}
	maps.Copy(tags, d.aws.UserTags)
	return tags
}

// InfraMachine implements cloud.Dialect.
func (d design) InfraMachine(host cloud.Host) manifests.Object {
	machine := cloud.NewObject(capi.APIVersion, capi.MachineKind, "", host.Name, d.master())
	machine.Labels = map[string]string{cloud.ControlPlaneLabel: ""}
	subnet, _ := d.network.subnet(installconfig.ClusterNode, host.Zone)
	if host.Role == cloud.Bootstrap {
		// Subnet roles may leave it none in its own zone. It then goes near another master, or any node.
		subnet, _ = d.network.subnet(installconfig.BootstrapNode, slices.Concat(
			[]string{host.Zone}, d.Masters.Answer.Zones, zonesOf(d.network.serving(installconfig.ClusterNode)))...)
		machine.Labels[capi.BootstrapLabel] = ""
		machine.Spec.PublicIP, machine.Spec.Ignition.StorageType = d.config.PublicAPI(), capi.InBucket
	}
	machine.Spec.Subnet = capi.SubnetReference{Filters: []capi.Filter{{Name: capi.NameFilter, Values: []string{subnet.ID}}}}
	if d.aws.VPC.Exists() {
		machine.Spec.Subnet = capi.SubnetReference{ID: subnet.ID}
	}
	return machine
}

// master describes one, apart from where it goes.
func (d design) master() capi.MachineSpec {
	pool := d.machines(installconfig.MasterPool)
	disk := pool.RootVolume
	spec := capi.MachineSpec{
		InstanceType: pool.Type, AMI: capi.ByID{ID: pool.AMIID}, IAMInstanceProfile: pool.IAMProfile, AdditionalTags: d.tags(),
		RootVolume:      capi.Volume{Type: string(disk.Type), Size: int32(disk.Size), IOPS: int32(disk.IOPS), Encrypted: true, EncryptionKey: disk.KMSKeyARN},
		MetadataOptions: capi.MetadataOptions{HTTPEndpoint: "enabled", HTTPTokens: "optional"},
		Ignition:        capi.Ignition{Version: capi.IgnitionVersion, StorageType: capi.InUserData}, UncompressedUserData: true,
	}
	if pool.MetadataService.Authentication == installconfig.AWSTokensRequired {
		spec.MetadataOptions.HTTPTokens = "required"
	}
	for _, id := range pool.AdditionalSecurityGroupIDs {
		spec.AdditionalSecurityGroups = append(spec.AdditionalSecurityGroups, capi.ByID{ID: id})
	}
	return spec
}
