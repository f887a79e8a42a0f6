package validate

import (
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// The defaults of the API server and of etcd.
const (
	maxRequest = 3 << 20
	maxStored  = maxRequest / 2
)

// setAsideOversize refuses the objects that no API server would take, and returns the
// others. Checking a refused one any further could take many seconds.
func setAsideOversize(documents document.Set, opts Options) (rest document.Set, findings diag.List) {
	for _, object := range documents {
		if file := object.Position.File; len(object.JSON) > maxRequest && !opts.Generated[file] && !slices.Contains(opts.AllowInvalid, file) {
			findings = append(findings, checkSize(object)...)
		} else {
			rest = append(rest, object)
		}
	}
	return rest, findings
}

// checkSize warns between the two limits, since an object may be stored in less room than its JSON takes.
func checkSize(object *document.Object) diag.List {
	const fix = "compress what it holds, or deliver that in an image"
	switch size := len(object.JSON); {
	case size > maxRequest:
		return diag.List{object.Error("", "is larger than the 3 MiB that an API server takes", fix)}
	case size > maxStored:
		return diag.List{object.Warning("", "is larger than 1.5 MiB, which etcd is unlikely to store", fix)}
	default:
		return nil
	}
}
