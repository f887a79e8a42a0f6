package preflight

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"slipway/internal/table"
)

// Report is what was checked, and from where.
type Report struct {
	From   Vantage `json:"from"`
	Checks []Check `json:"checks"`
}

// Vantage is where checks were made. Nodes may see the network otherwise.
type Vantage struct {
	Host string `json:"host"`
	// MachineNetworkAddress is the host's address in the machine network, if it has one.
	MachineNetworkAddress netip.Addr `json:"machineNetworkAddress,omitzero"`
	// Resolver is empty when no name was looked up.
	Resolver string `json:"resolver,omitempty"`
}

// Check is one need, and how it stands.
type Check struct {
	Kind      Kind         `json:"kind"`
	Subject   string       `json:"subject"`
	Purpose   string       `json:"purpose"`
	Status    Status       `json:"status"`
	Addresses []netip.Addr `json:"addresses,omitempty"`
	// Detail says why it did not pass.
	Detail string `json:"detail,omitempty"`
}

// Kind says what a check's subject is.
type Kind string

// The kinds of check.
const (
	DNS      Kind = "dns"
	TCP      Kind = "tcp"
	Platform Kind = "platform"
	// Permission and Quota are a cloud account's.
	Permission Kind = "permission"
	Quota      Kind = "quota"
)

// Status is a check's result.
type Status string

// The results. Only Failed fails a report.
const (
	Passed    Status = "ok"
	Warning   Status = "warning"
	Failed    Status = "failed"
	Unchecked Status = "unchecked"
)

// Outcome is a check that passes unless something stands in its way.
func Outcome(kind Kind, subject, purpose string, obstacle error) Check {
	if obstacle != nil {
		return Check{Kind: kind, Subject: subject, Purpose: purpose, Status: Failed, Detail: obstacle.Error()}
	}
	return Check{Kind: kind, Subject: subject, Purpose: purpose, Status: Passed}
}

// OfPlatform reports on a platform that makes its own machines.
func OfPlatform(checks []Check) *Report {
	return &Report{From: Vantage{Host: hostName()}, Checks: checks}
}

// Err counts the failed checks, if there are any.
func (r *Report) Err() error {
	failed := slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Status != Failed })
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d checks failed; mend what the report lists, and run the command again", len(failed), len(r.Checks))
}

func (r *Report) String() string {
	rows := []string{"RESULT\tKIND\tNEEDED\tFOR"}
	for _, check := range r.Checks {
		subject := check.Subject
		if check.Kind == DNS && len(check.Addresses) > 0 {
			subject += " " + fmt.Sprint(check.Addresses)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s", check.Status, check.Kind, subject, check.Purpose))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%s\n", r.From, table.Align(rows))
	for _, check := range r.Checks {
		if check.Status == Failed || check.Status == Warning {
			fmt.Fprintf(&text, "\n%s: %s", check.Subject, check.Detail)
		}
	}
	return strings.TrimSpace(text.String())
}

func (v Vantage) String() string {
	switch {
	case v.Resolver == "":
		return fmt.Sprintf("Checked on %s.", v.Host)
	case v.MachineNetworkAddress.IsValid():
		return fmt.Sprintf("Checked from %s, at %s in the machine network, with %s.", v.Host, v.MachineNetworkAddress, v.Resolver)
	default:
		return fmt.Sprintf("Checked from %s, outside the machine network, with %s. Nodes may see otherwise.", v.Host, v.Resolver)
	}
}
