package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
	"slipway/internal/table"
)

// String ends with a table of all the clusters, if there are several.
func (all Inspections) String() string {
	if len(all) == 0 {
		return Clusters{}.String()
	}
	var paragraphs []string
	for _, inspection := range all {
		paragraphs = append(paragraphs, heading(inspection), layoutTable(inspection))
		paragraphs = append(paragraphs, differences(inspection)...)
	}
	if len(all) > 1 {
		paragraphs = append(paragraphs, all.overview())
	}
	return strings.Join(paragraphs, "\n\n")
}

func heading(inspection platform.Inspection) string {
	text := fmt.Sprintf("Cluster %s, on %s in %s.", inspection.InfraID, inspection.Platform, inspection.Region)
	if inspection.Service != "" {
		text += "\n" + inspection.Service + " manages it, so leave any change to that service."
	}
	if inspection.Fits != "" {
		text += "\nIts layouts fit an install with " + inspection.Fits + "."
	}
	if len(inspection.Recorded) > 0 {
		text += "\nIts tag records " + cloud.FormatArchitecture(inspection.Recorded) + "."
	}
	return text
}

func layoutTable(inspection platform.Inspection) string {
	const shown = 3
	rows := []string{"COMPONENT\tGENERATION\tCURRENT\tRESOURCES"}
	for _, component := range inspection.Components {
		if len(component.Layouts) == 0 {
			rows = append(rows, component.Name+"\t-\t-\tnone")
		}
		for _, layout := range component.Layouts {
			current := "yes"
			if layout.Difference != nil {
				current = "no"
			}
			resources := strings.Join(layout.Resources[:min(len(layout.Resources), shown)], ", ")
			if more := len(layout.Resources) - shown; more > 0 {
				resources += fmt.Sprintf(" and %d more", more)
			}
			rows = append(rows, strings.Join([]string{component.Name, layout.Generation, current, resources}, "\t"))
		}
	}
	return table.Align(rows)
}

func differences(inspection platform.Inspection) []string {
	var paragraphs []string
	for _, component := range inspection.Components {
		for _, layout := range component.Layouts {
			if difference := layout.Difference; difference != nil {
				lines := []string{fmt.Sprintf("%s (%s): %s", component.Name, layout.Generation, difference.What), "  Risk: " + difference.Risk}
				for i, step := range difference.Steps {
					lines = append(lines, fmt.Sprintf("  %d. %s", i+1, step))
				}
				paragraphs = append(paragraphs, strings.Join(lines, "\n"))
			}
		}
	}
	return paragraphs
}

// overview has a row for each cluster. They are on one platform, so they have the same components.
func (all Inspections) overview() string {
	rows := []string{"INFRA ID"}
	for _, component := range all[0].Components {
		rows[0] += "\t" + strings.ToUpper(component.Name)
	}
	for _, inspection := range all {
		cells := []string{inspection.InfraID}
		for _, component := range inspection.Components {
			var generations []string
			for _, layout := range component.Layouts {
				generations = append(generations, layout.Generation)
			}
			cells = append(cells, cmp.Or(strings.Join(slices.Compact(generations), ","), "-"))
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	return table.Align(rows)
}
