package workdir

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// inspect reports something in a manifest directory, unless it can be read as a manifest.
func (s store) inspect(file string) diag.List {
	switch info, err := os.Stat(s.path(file)); {
	case err != nil:
		return diag.List{errorIn(file, "cannot be read: "+cause(err).Error(), "if it is a link, correct or remove it")}
	case info.IsDir():
		return diag.List{errorIn(file, "is a directory, and nothing in it would be installed",
			fmt.Sprintf("move its manifests up into %s/, and remove it", path.Dir(file)))}
	case !hasManifestExtension(file):
		return diag.List{s.stray(file)}
	case info.Size() > document.MaxSize:
		return diag.List{document.TooLarge(file)}
	default:
		return nil
	}
}

// isLitter recognises hidden files and the backups that editors and patch leave.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".bak", ".orig", ".swp"}, path.Ext(name))
}

// stray reports a file with another extension. It is an error where the file was
// plainly meant to be installed.
func (s store) stray(file string) diag.Finding {
	extension := strings.ToLower(path.Ext(file))
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case extension == unappliedSuffix:
		return errorIn(file, "holds edits that an interrupted command could not put in place",
			"give it a name that ends in .yaml, or remove it")
	case extension == ".bu" || extension == ".butane":
		if slices.ContainsFunc(manifestExtensions, func(extension string) bool { return exists(s.path(stem + extension)) }) {
			return warningIn(file, "is not installed, only the manifest beside it", "keep Butane sources in another directory")
		}
		return errorIn(file, "is a Butane config, which would not be installed",
			fmt.Sprintf("convert it with butane to %s.yaml", path.Base(stem)))
	case slices.Contains(manifestExtensions, extension), hasManifestExtension(stem) && extension == ".txt":
		return errorIn(file, "would not be installed under this name", "end its name in .yaml, .yml or .json, in lower case")
	}
	return warningIn(file, "is not installed, because its name does not end in .yaml, .yml or .json", "rename it, or move it elsewhere")
}
