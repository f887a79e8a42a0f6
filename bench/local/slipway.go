//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"slipway/internal/platform/local"
)

const installConfig = `apiVersion: v1
metadata: {name: bench}
baseDomain: example.test
controlPlane: {replicas: %d}
compute: [{name: worker, replicas: %d}]
platform: {local: {isolated: true}}
`

// timeSlipway times the whole of "create cluster", which returns when all system pods are Ready.
func timeSlipway(ctx context.Context, s shape, whileUp func()) (took time.Duration, err error) {
	node, errNode := local.NodeProgram()
	dir, errDir := os.MkdirTemp("", "slipway-bench")
	if err := errors.Join(errNode, errDir); err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "install-config.yaml"), fmt.Appendf(nil, installConfig, s.masters, s.workers), 0o644); err != nil {
		return 0, err
	}
	slipway := func(ctx context.Context, verb string) error {
		output, err := exec.CommandContext(ctx, filepath.Join(filepath.Dir(node), "slipway"), verb, "cluster", "--dir", dir).CombinedOutput()
		if err != nil {
			return fmt.Errorf("slipway %s cluster: %w\n%s", verb, err, output)
		}
		return nil
	}
	defer func() { err = errors.Join(err, slipway(context.WithoutCancel(ctx), "destroy")) }()
	start := time.Now()
	err = slipway(ctx, "create")
	took = time.Since(start)
	whileUp()
	return took, err
}
