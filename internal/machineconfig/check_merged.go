package machineconfig

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/coreos/ignition/v2/config/validate"
	vpath "github.com/coreos/vcontext/path"
	"github.com/coreos/vcontext/report"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// check finds what is wrong with a pool's configs only once they are merged.
// settled, if not nil, picks the files and units that need no check of their own.
func (r Rendering) check(settled func(list, key string) bool) diag.List {
	files, units := r.Ignition.Storage.Files, r.Ignition.Systemd.Units
	if settled != nil {
		files = slices.DeleteFunc(slices.Clone(files), func(file types.File) bool { return settled(filesList, file.Path) })
		units = slices.DeleteFunc(slices.Clone(units), func(unit types.Unit) bool { return settled(unitsList, unit.Name) })
	}
	judged := r.Ignition
	judged.Storage.Files, judged.Systemd.Units = withoutData(files), units
	// Ignition takes quadratic time to find a path below a symbolic link; checkParents does not.
	judged.Storage.Links = slices.DeleteFunc(slices.Clone(judged.Storage.Links), func(link types.Link) bool { return !valueOf(link.Hard) })
	findings := r.traceAll(judged, validate.ValidateWithContext(judged, nil))
	if len(findings) == 0 {
		// This part alone, which finds a link in the place of a unit, is quick.
		findings = r.traceAll(r.Ignition, r.Ignition.Validate(vpath.ContextPath{}))
	}
	for _, file := range files {
		findings = append(findings, r.checkOverride(file)...)
	}
	return slices.Concat(findings, r.checkParents(), r.checkExtensions())
}

// withoutData empties the files' data: URLs, which Ignition would decode although we have checks of our own for them.
func withoutData(files []types.File) []types.File {
	files = slices.Clone(files)
	for i, file := range files {
		if strings.HasPrefix(valueOf(file.Contents.Source), "data:") {
			files[i].Contents.Source = new("data:,")
		}
	}
	return files
}

func (r Rendering) traceAll(config types.Config, faults report.Report) diag.List {
	var findings diag.List
	lists := keyedLists(config)
	for _, entry := range faults.Entries {
		if entry.Kind.IsFatal() {
			source, field := r.trace(lists, entry)
			findings = append(findings, source.fromReport(field, entry)...)
		}
	}
	return findings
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
	was, is := earlier.written.Storage.Files[earlier.index].Contents, last.written.Storage.Files[last.index].Contents
	// Release 4.19 always inherits the compression, and later ones never do, whichever config the source is from.
	if valueOf(was.Compression) != "" && is.Compression == nil {
		return diag.List{last.warningAt(field+".contents", "overrides a compressed file of "+earlier.Name()+", which some releases then fail to decode",
			`set both source and compression here: gzip, or "" for none`)}
	}
	// Overriding a generated file, or the workers' in a custom pool, is what MachineConfigs are for.
	if is.Source != nil && earlier.Document != nil && earlier.Role() == last.Role() {
		return diag.List{earlier.warningAt(itemField(filesList, earlier.index)+".path",
			fmt.Sprintf("has no effect: %s replaces %s", last.Name(), file.Path), "keep the file in one of the two")}
	}
	return nil
}

// checkParents finds the paths that need a file or a link to be a directory.
func (r Rendering) checkParents() diag.List {
	var findings diag.List
	lists := keyedLists(r.Ignition)
	blockers := map[string]string{}
	for _, list := range []string{filesList, linksList} {
		for _, path := range lists[list] {
			blockers[path] = list
		}
	}
	for _, list := range []string{filesList, directoriesList, linksList} {
		for _, child := range lists[list] {
			for end, character := range child {
				if character != '/' || blockers[child[:end]] == "" {
					continue
				}
				parent, last := child[:end], r.lastSupplier(list, child)
				findings = append(findings, last.errorAt(itemField(list, last.index)+".path",
					fmt.Sprintf("is below %s, which %s has in %s", parent, r.lastSupplier(blockers[parent], parent).Name(), blockers[parent]), "move one of the two"))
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
