//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"slipway/internal/platform/local"
)

const installConfig = `apiVersion: v1
metadata: {name: bench}
baseDomain: example.test
controlPlane: {replicas: %d}
compute: [{name: worker, replicas: %d}]
platform: {local: {isolated: true}}
`

// installAndRedo measures the whole of "create cluster", which returns when all
// system pods are Ready, and then the floor, on the nodes that it made.
func installAndRedo(ctx context.Context, s shape, measureInstall, measureFloor meter) (err error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	nodeProgram, errNode := local.NodeProgram()
	dir, errDir := os.MkdirTemp("", "slipway-bench")
	if err := errors.Join(errNode, errDir); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "install-config.yaml"), fmt.Appendf(nil, installConfig, s.masters, s.workers), 0o644); err != nil {
		return err
	}
	slipway := func(ctx context.Context, verb string) error {
		output, err := exec.CommandContext(ctx, filepath.Join(filepath.Dir(nodeProgram), "slipway"), verb, "cluster", "--dir", dir).CombinedOutput()
		if err != nil {
			return fmt.Errorf("slipway %s cluster: %w\n%s", verb, err, output)
		}
		return nil
	}
	defer func() { err = errors.Join(err, slipway(context.WithoutCancel(ctx), "destroy")) }()
	if err := measureInstall(func() error { return slipway(ctx, "create") }); err != nil {
		return err
	}
	floor, err := prepareFloor(ctx, dir, nodeProgram)
	if err != nil {
		return err
	}
	return measureFloor(func() error { return floor.start(ctx) })
}
