package machineconfig

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/coreos/ignition/v2/config/validate"
	"github.com/coreos/vcontext/report"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// check finds what is wrong with a pool's configs only once they are merged.
func (r Rendering) check() diag.List {
	var findings diag.List
	lists := keyedLists(r.Ignition)
	for _, entry := range validate.ValidateWithContext(r.Ignition, nil).Entries {
		if entry.Kind.IsFatal() {
			source, field := r.trace(lists, entry)
			findings = append(findings, source.fromReport(field, entry)...)
		}
	}
	for _, file := range r.Ignition.Storage.Files {
		findings = append(findings, r.checkOverride(file)...)
	}
	return slices.Concat(findings, r.checkParents(lists), r.checkExtensions())
}

// trace leads from a fault in the merged config back to the config and field that have the last word on it.
func (r Rendering) trace(lists map[string][]string, entry report.Entry) (Config, string) {
	merged := fieldPath("", entry)
	list, _, _ := strings.Cut(merged, "[")
	keys, keyed := lists[list]
	if !keyed || list == merged {
		return r.Config, document.Child(configField, merged)
	}
	_, inside, _ := strings.Cut(merged, "]")
	last := r.lastSupplier(list, keys[entry.Context.Path[2].(int)])
	return *last.Config, itemField(list, last.index) + inside
}

// checkOverride checks a file that several configs supply.
func (r Rendering) checkOverride(file types.File) diag.List {
	suppliers := r.suppliers[entryKey{filesList, file.Path}]
	if len(suppliers) < 2 {
		return nil
	}
	earlier, last := suppliers[len(suppliers)-2], suppliers[len(suppliers)-1]
	field := itemField(filesList, last.index)
	if fault := copyContents(io.Discard, file.Contents); fault != nil {
		problem := fmt.Sprintf("%s, once merged with the file of the same path in %s", fault.problem, earlier.Name())
		return diag.List{last.errorAt(field+"."+fault.field, problem, "set it here too")}
	}
	// Overriding a generated file, or the workers' in a custom pool, is what MachineConfigs are for.
	replaced := last.written.Storage.Files[last.index].Contents.Source != nil
	if replaced && earlier.Document != nil && earlier.Role() == last.Role() {
		return diag.List{earlier.warningAt(itemField(filesList, earlier.index)+".path",
			fmt.Sprintf("has no effect: %s replaces %s", last.Name(), file.Path), "keep the file in one of the two")}
	}
	return nil
}

// checkParents finds the paths that need a file to be a directory.
func (r Rendering) checkParents(lists map[string][]string) diag.List {
	var findings diag.List
	for _, list := range []string{filesList, directoriesList, linksList} {
		for _, child := range lists[list] {
			for parent := path.Dir(child); len(parent) > 1; parent = path.Dir(parent) {
				if _, isFile := slices.BinarySearch(lists[filesList], parent); isFile {
					last := r.lastSupplier(list, child)
					findings = append(findings, last.errorAt(itemField(list, last.index)+".path",
						fmt.Sprintf("is below %s, which %s makes a file", parent, r.lastSupplier(filesList, parent).Name()), "move one of the two"))
				}
			}
		}
	}
	return findings
}

func (r Rendering) checkExtensions() diag.List {
	var findings diag.List
	kernel := r.Object.Spec.KernelType
	for _, source := range r.Sources {
		if i := slices.Index(source.Object.Spec.Extensions, "kernel-devel"); i >= 0 && kernel != KernelDefault {
			findings = append(findings, source.errorAt(document.Index("spec.extensions", i),
				"kernel-devel needs the default kernel, but the pool's is "+kernel, "remove the extension or the kernelType"))
		}
	}
	return findings
}
