// Package daemon keeps a node on the MachineConfig that the controller gives it.
//
// It runs as a unit rather than a pod, and keeps its journal on the node, so
// that it can roll back a config that has taken away the kubelet or the API.
// It uses the kubelet's credential, which can change no other node.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"slipway/internal/kube"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/wait"
)

const (
	root = disk.Disk("/")
	// lookEvery is how soon drift or the force file is noticed, and a failed call repeated.
	lookEvery = 2 * time.Second
	pollEvery = 100 * time.Millisecond
)

type daemon struct {
	// node and bootID say where and when it runs.
	node, bootID string
	journal      *disk.Journal
	// client is nil until connect has succeeded.
	client *kube.Client
	// drainAsked is when this process first waited for the drain that it is waiting for.
	drainAsked time.Time
	units      unitCheck
}

// Run returns when ctx ends, or when the node's disk fails it. It is then safe to run again.
func Run(ctx context.Context) error {
	node, errNode := os.Hostname()
	bootID, errBoot := os.ReadFile("/proc/sys/kernel/random/boot_id")
	d := &daemon{node: node, bootID: strings.TrimSpace(string(bootID))}
	err := errors.Join(errNode, errBoot)
	if err == nil {
		d.journal, err = root.Open(d.bootID)
	}
	if err != nil {
		return err
	}
	if err := d.conclude(ctx); err != nil {
		return err
	}
	for d.connect() != nil {
		if wait.Sleep(ctx, pollEvery) != nil {
			return nil
		}
	}
	changed := make(chan struct{}, 1)
	go d.watchNode(ctx, changed)

	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	var seen observation
	for behind := true; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			behind = true
		case <-ticker.C:
		}
		if now := d.observe(); behind || now != seen {
			seen = now
			err := d.sync(ctx, now)
			if _, fatal := errors.AsType[diskError](err); fatal {
				return err
			}
			behind = err != nil
			if behind {
				slog.Warn("Cannot bring the node up to date yet", "error", err)
			}
		}
	}
}

// diskError leaves the journal in memory in doubt, so the daemon starts again from the one on disk.
type diskError struct{ error }

func (d *daemon) connect() (err error) {
	if d.client == nil {
		d.client, err = kube.Open(nodeconfig.KubeletKubeconfig)
	}
	return err
}

func (d *daemon) readNode(ctx context.Context) (corev1.Node, error) {
	if err := d.connect(); err != nil {
		return corev1.Node{}, err
	}
	return kube.Get[corev1.Node](ctx, d.client, kube.Nodes+"/"+d.node)
}

// watchNode signals each change of the Node, and each new watch.
func (d *daemon) watchNode(ctx context.Context, changed chan<- struct{}) {
	for ctx.Err() == nil {
		err := d.client.Watch(ctx, kube.Nodes+"?fieldSelector=metadata.name="+d.node, func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		})
		if err != nil {
			_ = wait.Sleep(ctx, 5*pollEvery) // the loop sees the end of ctx
		}
	}
}
