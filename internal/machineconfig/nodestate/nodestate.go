// Package nodestate is the conversation between the machine config controller
// and a node's daemon, which they hold in the Node's annotations.
package nodestate

import (
	"strings"
	"time"
)

const prefix = "machineconfiguration.openshift.io/"

// Annotations that the daemon writes. Those without "slipway" mean what they do in OpenShift.
const (
	CurrentConfig = prefix + "currentConfig"
	Phase         = prefix + "state"
	Reason        = prefix + "reason"
	DesiredDrain  = prefix + "desiredDrain"
	// NotApplied lists the settings of the current config that a container cannot have.
	NotApplied = "slipway/not-applied"
)

// Annotations that the controller writes.
const (
	DesiredConfig    = prefix + "desiredConfig"
	LastAppliedDrain = prefix + "lastAppliedDrain"
	// DrainBlocker says what a drain is waiting for.
	DrainBlocker = "slipway/drain-blocker"
	// RollBackAfter is how long an updated node may take to be Ready. Users set it on a pool.
	RollBackAfter = "slipway/roll-back-after"
)

// The values of Phase.
const (
	Done           = "Done"
	Working        = "Working"
	Degraded       = "Degraded"
	Unreconcilable = "Unreconcilable"
)

// The values of DesiredDrain are one of these and a config's name.
const (
	Drain    = "drain-"
	Uncordon = "uncordon-"
)

// State is a node's annotations.
type State map[string]string

// Known reports whether the daemon has spoken yet.
func (s State) Known() bool { return s[CurrentConfig] != "" }

// InFlight reports whether the node has been given a config that it does not have.
func (s State) InFlight() bool { return s[CurrentConfig] != s[DesiredConfig] }

// Settled reports whether the node has the config that it was given, and is in order.
func (s State) Settled() bool { return s.Known() && !s.InFlight() && s[Phase] == Done }

// Faulty reports whether the daemon has given a reason why it cannot go on.
func (s State) Faulty() bool { return s[Phase] == Degraded || s[Phase] == Unreconcilable }

// WantsDrain reports whether the daemon's latest request is for a drain.
func (s State) WantsDrain() bool { return strings.HasPrefix(s[DesiredDrain], Drain) }

// Answered reports whether the controller has carried out that request.
func (s State) Answered() bool { return s[DesiredDrain] == s[LastAppliedDrain] }

// Drained reports whether the node has been cleared to go down.
func (s State) Drained() bool { return strings.HasPrefix(s[LastAppliedDrain], Drain) }

// Patience reads RollBackAfter. It gives the default when that is absent, or is not valid.
func (s State) Patience() (patience time.Duration, valid bool) {
	patience, err := time.ParseDuration(s[RollBackAfter])
	if err != nil || patience < time.Second {
		return 2 * time.Minute, s[RollBackAfter] == ""
	}
	return patience, true
}
