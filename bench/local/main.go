//go:build linux

// Bench-local times a local cluster, from no nodes to all system pods Ready,
// beside its floor and beside one that kubeadm builds on the same nodes. It
// runs from the directory that holds slipway and slipway-node, as root.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"slipway/internal/platform/local"
)

const runLimit = 3 * time.Minute

type shape struct{ masters, workers int }

func (s shape) String() string { return fmt.Sprintf("%d+%d", s.masters, s.workers) }

// A meter measures the building of one cluster. What is done to prepare for that, or to clear up, is outside it.
type meter func(build func() error) error

func main() {
	runs := flag.Int("runs", 3, "how often to time Slipway and its floor")
	peerRuns := flag.Int("kubeadm-runs", 1, "how often to time kubeadm")
	floorOnly := flag.Bool("floor", false, "only compare three masters and two workers with their floor")
	flag.Parse()
	shapes := []shape{{1, 2}, {3, 2}}
	if *floorOnly {
		shapes, *peerRuns = shapes[1:], 0
	}
	slog.SetLogLoggerLevel(slog.LevelWarn)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := compare(ctx, shapes, max(1, *runs), *peerRuns)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, shapes []shape, runs, peerRuns int) error {
	base, err := local.BuildImage(ctx)
	if err != nil {
		return err
	}
	var peer *kubeadm
	if peerRuns > 0 {
		if peer, err = prepareKubeadm(ctx, base); err != nil {
			return err
		}
		defer peer.remove()
	}
	for _, s := range shapes {
		var ours, floor, theirs stopwatch
		for range runs {
			if err := installAndRedo(ctx, s, ours.measure, floor.measure); err != nil {
				return err
			}
		}
		// Sampling takes time from the cluster, so the profiles get a run of their own, when the caches are warm.
		var ourProfile, floorProfile profile
		if err := installAndRedo(ctx, s, ourProfile.measure, floorProfile.measure); err != nil {
			return err
		}
		printProfiles(s, ourProfile, floorProfile)
		fmt.Printf("%s  slipway  %s\n", s, ours)
		fmt.Printf("%s  floor    %s; Slipway takes %.2f times as long\n", s, floor, ours.median()/floor.median())
		for range peerRuns {
			if err := peer.build(ctx, s, theirs.measure); err != nil {
				return err
			}
		}
		if peerRuns > 0 {
			fmt.Printf("%s  kubeadm  %s; it takes %.2f times as long as Slipway\n", s, theirs, theirs.median()/ours.median())
		}
	}
	return nil
}

// stopwatch holds the seconds that each run took.
type stopwatch []float64

func (w *stopwatch) measure(build func() error) error {
	syscall.Sync() // or etcd would wait for the disk to catch up with the preparations
	start := time.Now()
	err := build()
	*w = append(*w, time.Since(start).Seconds())
	return err
}

func (w stopwatch) median() float64 { return slices.Sorted(slices.Values(w))[len(w)/2] }

func (w stopwatch) String() string {
	return fmt.Sprintf("%5.1f s, the median of %.1f", w.median(), []float64(w))
}
