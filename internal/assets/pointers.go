package assets

import (
	"context"
	"crypto/sha256"
	"fmt"

	"slipway/internal/bootstrap"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// pointers is the effective pointer configs. Every map is by pool.
type pointers struct {
	files   map[string][]byte
	byPool  map[string]manifests.Pointer
	edits   map[string]string
	changes []string
}

func (in Input) pointers(_ context.Context, cluster platform.Cluster) (pointers, error) {
	all := pointers{files: map[string][]byte{}, byPool: map[string]manifests.Pointer{}, edits: map[string]string{}}
	for _, pool := range manifests.Pools(in.Config) {
		role := pool.Name
		file, err := in.mergePointer(cluster, role)
		if err != nil {
			return all, err
		}
		pointer := manifests.Pointer{JSON: file.Data}
		if file.Edited {
			if pointer.JSON, pointer.Additions, err = bootstrap.ReadPointer(file.Data); err != nil {
				return all, fmt.Errorf("%s: %w", file.Path, err)
			}
			all.edits[role] = fmt.Sprintf("%x", sha256.Sum256(pointer.JSON))
		}
		if all.edits[role] != in.Stored.PointerEdits[role] {
			all.changes = append(all.changes, pointerChange(role, file.Edited, pointer))
		}
		all.files[role], all.byPool[role] = file.Data, pointer
	}
	return all, nil
}

func (in Input) mergePointer(cluster platform.Cluster, role string) (workdir.Effective, error) {
	token, err := in.Platform.ConfigServerToken(cluster, role)
	if err != nil {
		return workdir.Effective{}, err
	}
	data, err := bootstrap.Marshal(bootstrap.Pointer(manifests.InternalAPIHost(in.Config), role, cluster.PKI.Bundle(pki.RootCA), token))
	if err != nil {
		return workdir.Effective{}, err
	}
	return in.mergeIgnition(workdir.File{Path: IgnitionPath(role), Data: data, Secret: token != ""})
}

func pointerChange(role string, edited bool, pointer manifests.Pointer) string {
	switch {
	case !edited:
		return fmt.Sprintf("Later %ss no longer get the edits that %s had, because it no longer has them.", role, IgnitionPath(role))
	case pointer.Additions == nil:
		return fmt.Sprintf("The Secret %s-user-data now follows %s, because you edited it.", role, IgnitionPath(role))
	default:
		return fmt.Sprintf("The Secret %[1]s-user-data and the MachineConfig 99-installer-ignition-%[1]s now follow %[2]s, because you edited it.", role, IgnitionPath(role))
	}
}
