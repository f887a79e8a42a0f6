package render

import (
	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// facts is what AWS has said of one region and account. It is stored only when it shows no fault.
type facts struct {
	Region string `json:"region"`
	// Zones are those of a pool that names none, in a new VPC. They are kept as they
	// were first seen, since another zone would move every subnet's range.
	Zones []string `json:"zones,omitempty"`

	VPC        cloud.Answer[existingVPC] `json:"vpc,omitzero"`
	Masters    cloud.Answer[poolChoice]  `json:"masters"`
	Workers    cloud.Answer[poolChoice]  `json:"workers"`
	PublicZone cloud.Answer[string]      `json:"publicZone,omitzero"`
	// Belongings is the question of whether the user's hosted zone, security groups and profiles are fit for use.
	Belongings cloud.Answer[struct{}] `json:"belongings,omitzero"`

	// Image is the region's own boot image, for a pool that names none.
	Image string `json:"image,omitempty"`
	// ImageOverride replaces the release's.
	ImageOverride string `json:"imageOverride,omitempty"`
	layout.Facts
	// Key is what the cluster is to sign with. It is zero in manual mode.
	Key accessKey `json:"key,omitzero"`
}

type existingVPC struct {
	ID string `json:"id"`
	// Subnets has the private ones first, and then goes by zone.
	Subnets []capi.Subnet `json:"subnets"`
}

type poolChoice struct {
	Type  string   `json:"type"`
	Zones []string `json:"zones"`
}

// pose puts the install-config's questions, and reports whether any of them is new.
func (f *facts) pose(config *installconfig.Config) bool {
	aws := config.Platform.AWS
	// Another key may be another account's, so it is a part of each question about what the account holds.
	f.VPC.Pose(aws.VPC.Exists(), f.Key.ID, aws.VPC, config.Publish, config.Networking.MachineNetwork)
	for _, pool := range pools(config) {
		f.pool(pool.Role).Pose(true, config.ControlPlane.Architecture, typesFor(config, pool), pool.Zones, aws.VPC)
	}
	f.PublicZone.Pose(config.PublicAPI(), config.BaseDomain, f.Key.ID)
	f.Belongings.Pose(aws.HostedZone != "" || len(securityGroups(config))+len(profiles(config)) > 0,
		f.Key.ID, aws.VPC, aws.HostedZone, aws.HostedZoneRole, config.Domain(), securityGroups(config), profiles(config))
	return f.VPC.Open || f.Masters.Open || f.Workers.Open || f.PublicZone.Open || f.Belongings.Open
}

func (f *facts) pool(role string) *cloud.Answer[poolChoice] {
	if role == installconfig.WorkerPool {
		return &f.Workers
	}
	return &f.Masters
}

func pools(config *installconfig.Config) []installconfig.AWSMachines {
	return []installconfig.AWSMachines{config.AWSMachines(installconfig.MasterPool), config.AWSMachines(installconfig.WorkerPool)}
}
