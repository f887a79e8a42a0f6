package render

import (
	"encoding/json"
	"fmt"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
)

// facts is what AWS has said of one region and account. It is stored only when it shows no fault.
type facts struct {
	Region string `json:"region"`
	// Zones are those of a pool that names none, in a new VPC. They are kept as they
	// were first seen, since another zone would move every subnet's range.
	Zones []string `json:"zones,omitempty"`

	VPC        answer[existingVPC] `json:"vpc,omitzero"`
	Masters    answer[poolChoice]  `json:"masters"`
	Workers    answer[poolChoice]  `json:"workers"`
	PublicZone answer[string]      `json:"publicZone,omitzero"`
	// Belongings is the question of whether the user's hosted zone, security groups and profiles are fit for use.
	Belongings answer[struct{}] `json:"belongings,omitzero"`

	// Image is the region's own boot image, for a pool that names none.
	Image string `json:"image,omitempty"`
	// ImageOverride replaces the release's. It is remembered, so that a later run from another shell does not take it away.
	ImageOverride string `json:"imageOverride,omitempty"`
	layout.Facts
	// Key is what the cluster is to sign with. It is zero in manual mode.
	Key accessKey `json:"key,omitzero"`
}

// answer is one thing that was settled, and all in the install-config that it depends on.
type answer[T any] struct {
	Question string `json:"question"`
	Answer   T      `json:"answer"`

	// open says that the question is new, and the answer yet to come.
	open bool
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

func factsOf(cluster platform.Cluster) (stored facts, err error) {
	if cluster.Facts != nil {
		err = json.Unmarshal(cluster.Facts, &stored)
	}
	return stored, err
}

// pose keeps an answer while its question stays the same. One that does not apply is forgotten.
func (a *answer[T]) pose(applies bool, parts ...any) {
	if question := fmt.Sprintf("%v", parts); !applies {
		*a = answer[T]{}
	} else if question != a.Question {
		*a = answer[T]{Question: question, open: true}
	}
}

// pose puts the install-config's questions, and reports whether any of them is new.
func (f *facts) pose(config *installconfig.Config) bool {
	aws := config.Platform.AWS
	f.VPC.pose(aws.VPC.Exists(), aws.VPC, config.Publish, config.Networking.MachineNetwork)
	for _, pool := range pools(config) {
		f.pool(pool.Role).pose(true, config.ControlPlane.Architecture, typesFor(config, pool), pool.Zones, aws.VPC)
	}
	// Another key may be another account's.
	f.PublicZone.pose(config.PublicAPI(), config.BaseDomain, f.Key.ID)
	f.Belongings.pose(aws.HostedZone != "" || len(securityGroups(config))+len(profiles(config)) > 0,
		aws.VPC, aws.HostedZone, aws.HostedZoneRole, config.Domain(), securityGroups(config), profiles(config))
	return f.VPC.open || f.Masters.open || f.Workers.open || f.PublicZone.open || f.Belongings.open
}

func (f *facts) pool(role string) *answer[poolChoice] {
	if role == installconfig.WorkerPool {
		return &f.Workers
	}
	return &f.Masters
}

func pools(config *installconfig.Config) []installconfig.AWSMachines {
	return []installconfig.AWSMachines{config.AWSMachines(installconfig.MasterPool), config.AWSMachines(installconfig.WorkerPool)}
}
