package assets

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	ignitionconfig "github.com/coreos/ignition/v2/config"
	"github.com/coreos/ignition/v2/config/v3_2"
	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/bootstrap"
	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform"
	"slipway/internal/schema"
	"slipway/internal/workdir"
)

// Bootstrap is the role of the machine that starts the cluster.
const Bootstrap = "bootstrap"

// IgnitionPath is the file that machines of a role boot from.
func IgnitionPath(role string) string { return role + ".ign" }

// BootstrapPath is the file that the first machine boots from.
func (t Target) BootstrapPath() string {
	if t == SingleNode {
		return "bootstrap-in-place-for-live-iso.ign"
	}
	return IgnitionPath(Bootstrap)
}

func (in Input) bootstrapIgnition(_ context.Context, share platform.Bootstrap, effective effectiveManifests) ([]byte, error) {
	config := share.Ignition
	// A platform may ship its own form of a manifest.
	shipped := map[string]bool{}
	for _, file := range config.Storage.Files {
		shipped[file.Path] = true
	}
	config.Storage.Files = slices.Clone(config.Storage.Files)
	for _, file := range effective.Files {
		dir, _, _ := strings.Cut(file.Path, "/")
		if path := bootstrap.AssetDir + file.Path; (dir == "manifests" || dir == "openshift") && len(file.Objects) > 0 && !shipped[path] {
			// The release reads every manifest, even JSON, with Kubernetes' YAML reader.
			config.Storage.Files = append(config.Storage.Files, bootstrap.File(path, 0o644, document.Portable(file.Data)))
		}
	}
	data, err := bootstrap.Marshal(config)
	if err != nil {
		return nil, err
	}
	file, err := in.mergeIgnition(workdir.File{Path: in.Target.BootstrapPath(), Data: data, Secret: true})
	return file.Data, err
}

// mergeIgnition refuses an edit that Ignition would, long before a machine fails to boot from it.
func (in Input) mergeIgnition(generated workdir.File) (workdir.Effective, error) {
	generated.KeepEdits = true
	file, err := in.mergeForIgnition(generated)
	if err != nil || !file.Edited {
		return file, err
	}
	return file, checkIgnition(file).Err()
}

func checkIgnition(file workdir.Effective) diag.List {
	const fix = "correct it, or delete the file to have it written again"
	// The version that we write comes first, since the general parser reads the whole file again for each newer one.
	if _, _, err := v3_2.Parse(file.Data); err == nil {
		return nil
	}
	_, report, err := ignitionconfig.Parse(file.Data)
	if err == nil {
		return nil
	}
	if !report.IsFatal() {
		return diag.List{diag.ErrorAt(diag.Position{File: file.Path}, "", err.Error(), fix)}
	}
	findings := misfits(file)
	if len(findings) > 0 {
		return findings
	}
	for _, entry := range report.Entries {
		if entry.Kind.IsFatal() {
			line, column := entry.Marker.Start()
			at := diag.Position{File: file.Path, Line: int(line), Column: int(column)}
			problem := entry.Message
			if strings.HasPrefix(problem, "invalid unit content") { // The rest may quote a line, and so a secret.
				problem = "is not in systemd's unit syntax"
			}
			findings = append(findings, diag.ErrorAt(at, strings.TrimLeft(entry.Context.String(), "$."), problem, fix))
		}
	}
	return findings
}

// misfits finds the values of the wrong type, of which Ignition names only the first, and in Go's terms.
func misfits(file workdir.Effective) diag.List {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(file.Data))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // Ignition's report has any fault of syntax.
	var findings diag.List
	for _, misfit := range schema.Misfits(schema.FromType(reflect.TypeFor[ignition.Config]()), tree, "") {
		findings = append(findings, diag.ErrorAt(diag.Position{File: file.Path}, misfit.Path, misfit.Problem, misfit.Fix))
	}
	return findings
}
