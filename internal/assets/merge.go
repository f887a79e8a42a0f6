package assets

import (
	"crypto/sha256"
	"sync"

	"slipway/internal/installconfig"
	"slipway/internal/workdir"
)

// recorder notes the effective files as the steps merge them.
type recorder struct {
	mutex sync.Mutex
	files map[string][]byte
}

func (r *recorder) note(file workdir.Effective) {
	digest := sha256.Sum256(file.Data)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.files[file.Path] = digest[:]
}

// merge is the way by which every file that is not a manifest enters the plan.
func (in Input) merge(generated workdir.File) (workdir.Effective, error) {
	file, err := in.Plan.Merge(generated)
	in.merged.note(file)
	return file, err
}

// mergeForIgnition merges a file that the manifests depend on, but that the target Manifests does not write.
func (in Input) mergeForIgnition(file workdir.File) (workdir.Effective, error) {
	// A single node has its whole config, and so no pointer.
	if in.Target == Manifests || in.Target == SingleNode && file.Path == IgnitionPath(installconfig.MasterPool) {
		return workdir.Effective{Path: file.Path, Data: file.Data}, nil
	}
	return in.merge(file)
}
