package platform

import (
	"fmt"

	"slipway/internal/table"
)

// Action is what is done to a resource.
type Action string

// The actions.
const (
	Create Action = "create"
	Delete Action = "delete"
	// Release takes the cluster's marks off a resource that is not its own.
	Release Action = "release"
)

// Change is one thing that a Provisioner did, or would do.
type Change struct {
	Action Action `json:"action"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
}

// Changes are listed in an order in which they can be made.
type Changes []Change

func (c Changes) String() string {
	if len(c) == 0 {
		return "There is nothing to do."
	}
	rows := []string{"ACTION\tKIND\tNAME"}
	for _, change := range c {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", change.Action, change.Kind, change.Name))
	}
	return table.Align(rows)
}
