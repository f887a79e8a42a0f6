package validate

import (
	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
)

// hiddenDuplicates finds the objects that differ only in a namespace, which the API server ignores for their kind.
func hiddenDuplicates(documents document.Set) diag.List {
	clusterWide := map[[2]string]bool{}
	for _, resource := range schema.Resources() {
		clusterWide[[2]string{resource.Group, resource.Kind}] = !resource.Namespaced
	}
	var stored document.Set
	seen := map[document.Key]bool{} // Plain duplicates are the caller's to report.
	for _, object := range documents {
		if clusterWide[[2]string{object.Group, object.Kind}] && !seen[object.Key] {
			seen[object.Key] = true
			bare := *object
			bare.Namespace = ""
			stored = append(stored, &bare)
		}
	}
	return stored.Duplicates()
}
