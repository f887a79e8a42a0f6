package manifests

import (
	"cmp"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/installconfig"
	"slipway/internal/release"
)

func configType(kind string) metav1.TypeMeta { return typeMeta(configv1.GroupVersion, kind) }

func clusterVersion(config *installconfig.Config, clusterID string, payload release.Release) Manifest {
	spec := configv1.ClusterVersionSpec{ClusterID: configv1.ClusterID(clusterID)}
	switch {
	case config.Platform.Local != nil:
	case payload.OKD():
		spec.Upstream, spec.Channel = "https://amd64.origin.releases.ci.openshift.org/graph", "stable-scos-4"
	default:
		spec.Channel = "stable-" + payload.Version.String()
	}
	if chosen := config.Capabilities; chosen != nil {
		spec.Capabilities = &configv1.ClusterVersionCapabilitiesSpec{
			BaselineCapabilitySet:         configv1.ClusterVersionCapabilitySet(chosen.BaselineCapabilitySet),
			AdditionalEnabledCapabilities: convert[configv1.ClusterVersionCapability](chosen.AdditionalEnabledCapabilities),
		}
	}
	return Manifest{Path: ClusterVersionPath, Required: true, Object: &configv1.ClusterVersion{
		TypeMeta:   configType("ClusterVersion"),
		ObjectMeta: metav1.ObjectMeta{Namespace: "openshift-cluster-version", Name: "version"},
		Spec:       spec,
	}}
}

func dns(config *installconfig.Config, cloud Cloud) Manifest {
	spec := cloud.DNS
	spec.BaseDomain = config.Domain()
	return Manifest{Path: DNSPath, Required: true, Object: &configv1.DNS{TypeMeta: configType("DNS"), ObjectMeta: singleton, Spec: spec}}
}

func featureGate(config *installconfig.Config) Manifest {
	selection := configv1.FeatureGateSelection{FeatureSet: configv1.FeatureSet(config.FeatureSet)}
	if config.FeatureSet == installconfig.CustomNoUpgrade {
		custom := &configv1.CustomFeatureGates{}
		gates := config.CustomFeatureGates()
		for _, name := range slices.Sorted(maps.Keys(gates)) {
			if gates[name] {
				custom.Enabled = append(custom.Enabled, configv1.FeatureGateName(name))
			} else {
				custom.Disabled = append(custom.Disabled, configv1.FeatureGateName(name))
			}
		}
		selection.CustomNoUpgrade = custom
	}
	return Manifest{Path: FeatureGatePath, Required: true, Object: &configv1.FeatureGate{
		TypeMeta: configType("FeatureGate"), ObjectMeta: singleton,
		Spec: configv1.FeatureGateSpec{FeatureGateSelection: selection},
	}}
}

func infrastructure(config *installconfig.Config, infraID string, topology configv1.TopologyMode, cloud Cloud) Manifest {
	spec := configv1.PlatformSpec{Type: configv1.NonePlatformType}
	status := configv1.PlatformStatus{Type: configv1.NonePlatformType}
	if external := config.Platform.External; external != nil {
		spec.Type, status.Type = configv1.ExternalPlatformType, configv1.ExternalPlatformType
		spec.External = &configv1.ExternalPlatformSpec{PlatformName: external.PlatformName}
		status.External = &configv1.ExternalPlatformStatus{CloudControllerManager: configv1.CloudControllerManagerStatus{
			State: cmp.Or(configv1.CloudControllerManagerState(external.CloudControllerManager), configv1.CloudControllerManagerNone),
		}}
	}
	var providerConfig configv1.ConfigMapFileReference
	if cloud.isSet() {
		spec, status = cloud.Spec, cloud.Status
		providerConfig = configv1.ConfigMapFileReference{Name: providerConfigName, Key: providerConfigKey}
	}
	return Manifest{Path: InfrastructurePath, Required: true, Object: &configv1.Infrastructure{
		TypeMeta: configType("Infrastructure"), ObjectMeta: singleton,
		Spec: configv1.InfrastructureSpec{PlatformSpec: spec, CloudConfig: providerConfig},
		Status: configv1.InfrastructureStatus{
			InfrastructureName:     infraID,
			Platform:               status.Type,
			PlatformStatus:         &status,
			APIServerURL:           APIURL(APIHost(config)),
			APIServerInternalURL:   APIURL(InternalAPIHost(config)),
			ControlPlaneTopology:   controlPlaneTopology(config),
			InfrastructureTopology: topology,
			CPUPartitioning:        cmp.Or(configv1.CPUPartitioningMode(config.CPUPartitioningMode), configv1.CPUPartitioningNone),
		},
	}}
}

func ingress(config *installconfig.Config, cloud Cloud) Manifest {
	// A lone master has no load balancer in front of it, so the routers stay where DNS points.
	placement := configv1.DefaultPlacementWorkers
	if config.Masters() == 1 && config.Platform.External == nil && !cloud.isSet() {
		placement = configv1.DefaultPlacementControlPlane
	}
	return Manifest{Path: "manifests/cluster-ingress-02-config.yml", Object: &configv1.Ingress{
		TypeMeta: configType("Ingress"), ObjectMeta: singleton,
		Spec:   configv1.IngressSpec{Domain: "apps." + config.Domain(), LoadBalancer: cloud.LoadBalancer},
		Status: configv1.IngressStatus{DefaultPlacement: placement},
	}}
}

func scheduler(config *installconfig.Config) Manifest {
	schedulable := config.Workers() == 0
	if chosen := config.ControlPlane.Schedulable; chosen != nil {
		schedulable = *chosen
	}
	return Manifest{Path: "manifests/cluster-scheduler-02-config.yml", Object: &configv1.Scheduler{
		TypeMeta: configType("Scheduler"), ObjectMeta: singleton,
		Spec: configv1.SchedulerSpec{MastersSchedulable: schedulable},
	}}
}

func convert[To ~string](texts []string) []To {
	var converted []To
	for _, text := range texts {
		converted = append(converted, To(text))
	}
	return converted
}
