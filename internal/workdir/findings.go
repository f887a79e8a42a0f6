package workdir

import (
	"cmp"
	"fmt"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/merge"
)

func conflictFindings(path string, conflicts []merge.Conflict) diag.List {
	var findings diag.List
	for _, c := range conflicts {
		problem := conflictProblem(c.Base, c.Mine, "it is now generated as "+cmp.Or(c.Generated, merge.Absent))
		findings = append(findings, diag.ErrorAt(document.PositionOf(path, c.At), c.Field, problem,
			"make them agree, or pass --on-conflict=mine or --on-conflict=generated"))
	}
	return findings
}

func conflictProblem(base, mine, now string) string {
	return fmt.Sprintf("was %s, you changed it to %s, and %s", cmp.Or(base, merge.Absent), cmp.Or(mine, merge.Absent), now)
}

func errorIn(path, problem, fix string) diag.Finding {
	return diag.ErrorAt(diag.Position{File: path}, "", problem, fix)
}

func warningIn(path, problem, fix string) diag.Finding {
	return diag.WarningAt(diag.Position{File: path}, "", problem, fix)
}
