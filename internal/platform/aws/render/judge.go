package render

import (
	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform/cloud"
)

// judge answers open questions from a survey, and collects the faults that it shows in the install-config.
type judge struct {
	*survey
	cloud.Faults
}

// settle answers the open questions.
func (f *facts) settle(config *installconfig.Config, seen *survey) diag.List {
	j := judge{survey: seen, Faults: cloud.Faults{Config: config}}
	if f.VPC.Open {
		f.VPC.Answer = j.existingVPC()
	}
	vpcIsSound := len(j.Findings) == 0
	if f.Zones == nil {
		f.Zones = defaultZones(seen.zones)
	}
	for _, pool := range pools(config) {
		if choice := f.pool(pool.Role); choice.Open && j.checkType(pool) && vpcIsSound {
			choice.Answer = j.place(pool, f)
		}
	}
	if f.PublicZone.Open {
		f.PublicZone.Answer = j.publicZone()
	}
	if f.Belongings.Open && f.VPC.Answer.ID != "" {
		j.checkHostedZone(f.VPC.Answer.ID)
		j.checkSecurityGroups(f.VPC.Answer.ID)
	}
	if f.Belongings.Open {
		j.checkProfiles()
	}
	return j.Findings
}
