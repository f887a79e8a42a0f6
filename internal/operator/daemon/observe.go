package daemon

import (
	"os"
	"time"

	"slipway/internal/machineconfig"
)

// observation is what can be seen on the node itself.
type observation struct {
	drift  string
	forced bool
}

func (d *daemon) observe() (now observation) {
	if err := root.Drift(d.journal.Current); err != nil {
		now.drift = err.Error()
	}
	_, err := os.Stat(machineconfig.ForceFile)
	now.forced = err == nil
	return now
}

// unitCheck is the last look at which units are enabled.
type unitCheck struct {
	config  string
	expires time.Time
	drift   error
}

// enablementDrift starts a process for each unit, and a Node changes in bursts, so one answer serves for a while.
func (d *daemon) enablementDrift() error {
	const lasts = 5 * time.Second
	if current := d.journal.Current; d.units.config != current.Name() || time.Now().After(d.units.expires) {
		d.units = unitCheck{current.Name(), time.Now().Add(lasts), root.EnablementDrift(current)}
	}
	return d.units.drift
}
