package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway/internal/table"
)

func (s *Status) String() string {
	lines := []string{fmt.Sprintf("Cluster %s (%s) on %s: %s", s.Name, s.InfraID, s.Platform, s.Phase)}
	if s.API != nil {
		lines = append(lines, s.API.String())
	}
	if len(s.Machines) > 0 {
		lines = append(lines, "", s.machineTable())
	}
	for _, machine := range s.Machines {
		if machine.Reason != "" {
			lines = append(lines, "", machine.Name+" failed: "+machine.Reason)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Status) machineTable() string {
	rows := []string{"MACHINE\tROLE\tADDRESS\tSTATE"}
	if isCloud(s.Platform) {
		rows[0] += "\tZONE\tTYPE"
	}
	for _, machine := range s.Machines {
		row := fmt.Sprintf("%s\t%s\t%s\t%s", machine.Name, machine.Role, machine.Address, machine.State)
		if isCloud(s.Platform) {
			row += "\t" + machine.Zone + "\t" + machine.Type
		}
		rows = append(rows, row)
	}
	return table.Align(rows)
}

func (s *APIStatus) String() string {
	if s.Problem != "" {
		return "The API does not answer: " + s.Problem
	}
	notReady := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Ready)), func(node string) bool { return s.Ready[node] })
	text := fmt.Sprintf("The API at %s has %d of %d nodes Ready", s.URL, len(s.Ready)-len(notReady), len(s.Ready))
	if len(notReady) > 0 {
		text += "; not " + strings.Join(notReady, ", ")
	}
	if s.Bootstrap != "" {
		text += "\nBootstrap is not complete: " + s.Bootstrap
	}
	return strings.Join(append([]string{text}, s.Misplaced...), "\n")
}
