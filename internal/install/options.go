package install

import (
	"log/slog"
	"path/filepath"
	"time"

	"slipway/internal/diag"
	"slipway/internal/merge"
)

// Options are what the commands that make assets have in common.
type Options struct {
	Dir        string
	OnConflict merge.Resolution
	// Invoker names the program that runs this one, if any.
	Invoker string
	Release ReleaseOptions
	// BootImagesFile, if set, holds the boot images, so that no release is read for them.
	BootImagesFile string
	// EnterFIPS is called for a cluster with `fips: true`, before any key is made.
	// It may replace the process. Commands that make no keys leave it nil.
	EnterFIPS func() error
	// Now is the time by which certificates are issued and judged.
	Now time.Time
	// AllowInvalid names the files that pass although our schemas refuse them.
	AllowInvalid []string

	// filesOnly says that the caller does not need the assets in memory.
	filesOnly bool
	// offline leaves the release as it was named and the cloud unasked, and warnings collects what would be logged. Both are for validation.
	offline  bool
	warnings *diag.List
}

func (o Options) path(name string) string { return filepath.Join(o.Dir, name) }

// allowed returns the files of AllowInvalid under each name that a finding may
// have for them: as they were given, and relative to the install directory.
func (o Options) allowed() []string {
	var names []string
	dir, _ := filepath.Abs(o.Dir) // Without a working directory, Rel fails too.
	for _, given := range o.AllowInvalid {
		names = append(names, filepath.Clean(given))
		file, _ := filepath.Abs(given)
		if inside, err := filepath.Rel(dir, file); err == nil {
			names = append(names, inside)
		}
	}
	return names
}

// warn logs the warnings among some findings, or keeps them for a report.
func (o Options) warn(findings diag.List) {
	if o.warnings == nil {
		logWarnings(findings)
		return
	}
	*o.warnings = append(*o.warnings, findings.Only(diag.Warning)...)
}

func logWarnings(findings diag.List) {
	for _, warning := range findings.Only(diag.Warning) {
		slog.Warn(warning.String())
	}
}
