package assets

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"time"

	"slipway/internal/document"
	"slipway/internal/workdir"
)

// Receipt records a run's inputs and the effective files that came of them. Since
// rendering is pure, a run that finds both as they were has nothing to do.
type Receipt struct {
	Inputs []byte `json:"inputs"`
	// Files holds a digest of each file, by path.
	Files map[string][]byte `json:"files"`
}

// receipt is nil after a run with findings, so that the next one reports them again.
func (in Input) receipt(out *Output, manifests []workdir.Manifest) *Receipt {
	in.Stored = out.Stored
	inputs, err := in.digest()
	if err != nil || len(out.Warnings)+len(in.Plan.Findings()) > 0 {
		return nil
	}
	for _, file := range manifests {
		in.merged.note(file.Effective)
	}
	return &Receipt{Inputs: inputs, Files: in.merged.files}
}

// digest covers every input but the time, which matters only to a certificate
// that is missing, and also this program's file, since a new build may render differently.
func (in Input) digest() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	in.Now, in.Plan, in.Platform, in.Stored.Receipt = time.Time{}, nil, nil, nil
	hash := sha256.New()
	err = json.NewEncoder(hash).Encode([]any{program.Size(), program.ModTime().UnixNano(), in})
	return hash.Sum(nil), err
}

// UpToDate reports whether Build is certain to change nothing in the directory, and to find nothing to say.
func UpToDate(ctx context.Context, in Input, dir fs.FS) bool {
	receipt := in.Stored.Receipt
	if receipt == nil {
		return false
	}
	if inputs, err := in.digest(); err != nil || !bytes.Equal(inputs, receipt.Inputs) || !receipt.matches(dir) {
		return false
	}
	cluster, _ := in.cluster(ctx)
	facts, err := in.Platform.Discover(ctx, cluster)
	return err == nil && bytes.Equal(facts, in.Stored.Facts)
}

// matches reports whether the directory holds the receipt's files, and nothing else among the manifests.
func (r *Receipt) matches(dir fs.FS) bool {
	for _, manifestDir := range workdir.ManifestDirs {
		found, _ := fs.Glob(dir, manifestDir+"/*") // Only a bad pattern fails.
		if slices.ContainsFunc(found, func(path string) bool { return r.Files[path] == nil && !slices.Contains(workdir.ManifestDirs, path) }) {
			return false
		}
	}
	for path, digest := range r.Files {
		if !bytes.Equal(digestOf(dir, path), digest) {
			return false
		}
	}
	return true
}

// digestOf returns nil for a file that is better left to a full run.
func digestOf(dir fs.FS, path string) []byte {
	if info, err := fs.Stat(dir, path); err != nil || !info.Mode().IsRegular() || info.Size() > document.MaxSize {
		return nil
	}
	data, err := fs.ReadFile(dir, path)
	if err != nil {
		return nil
	}
	digest := sha256.Sum256(data)
	return digest[:]
}
