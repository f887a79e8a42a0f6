//go:build linux

// Bench-local times a local cluster beside one that kubeadm builds on the same
// nodes, from no nodes to all system pods Ready. It runs from the directory
// that holds slipway and slipway-node, as root.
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
	"time"
)

const runLimit = 3 * time.Minute

type shape struct{ masters, workers int }

func (s shape) String() string { return fmt.Sprintf("%d+%d", s.masters, s.workers) }

func main() {
	runs := flag.Int("runs", 3, "how often to build each cluster")
	flag.Parse()
	slog.SetLogLoggerLevel(slog.LevelWarn)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx, *runs)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, runs int) error {
	peer, err := prepareKubeadm(ctx)
	if err != nil {
		return err
	}
	defer peer.remove()

	var ratios []string
	for _, s := range []shape{{1, 2}, {3, 2}} {
		// Sampling takes time from two cores, so memory gets a run of its own. It also warms the caches.
		var atRest float64
		memory := watchMemory()
		_, err := timeSlipway(ctx, s, func() { atRest = residentMiB() })
		peak, nodes := memory.stop(), float64(s.masters+s.workers)
		if err != nil {
			return err
		}
		fmt.Printf("%s  Slipway's own processes, etcd aside: %.0f MiB a node once installed; %.0f MiB in all at the peak, with the bootstrap node\n",
			s, atRest/nodes, peak)

		var ours, theirs []time.Duration
		for range runs {
			our, err := timeSlipway(ctx, s, func() {})
			if err != nil {
				return err
			}
			their, err := peer.time(ctx, s)
			if err != nil {
				return err
			}
			fmt.Printf("%s  slipway %5.1f s  kubeadm %5.1f s\n", s, our.Seconds(), their.Seconds())
			ours, theirs = append(ours, our), append(theirs, their)
		}
		ratios = append(ratios, fmt.Sprintf("ratio %s: %.2f", s, median(theirs).Seconds()/median(ours).Seconds()))
	}
	for _, ratio := range ratios {
		fmt.Println(ratio)
	}
	return nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
