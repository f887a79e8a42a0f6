package render

import (
	"slices"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
)

// judge answers open questions from a survey, and collects the faults that it shows in the install-config.
type judge struct {
	*survey
	config   *installconfig.Config
	findings diag.List
}

func (j *judge) fail(field, problem, fix string) {
	// Both pools may inherit one fault.
	if finding := j.config.Fault(field, problem, fix); !slices.Contains(j.findings, finding) {
		j.findings = append(j.findings, finding)
	}
}

// settle answers the open questions.
func (f *facts) settle(config *installconfig.Config, seen *survey) diag.List {
	j := judge{survey: seen, config: config}
	if f.VPC.Open {
		f.VPC.Answer = j.existingVPC()
	}
	vpcIsSound := len(j.findings) == 0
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
	return j.findings
}
