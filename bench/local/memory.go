//go:build linux

package main

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/prometheus/procfs"
)

// memoryWatch samples the resident memory of all slipway and slipway-node processes, and of the runc
// that the hub keeps for each node. A page that several of them share counts once (PSS).
type memoryWatch struct {
	done chan struct{}
	peak chan float64
}

func watchMemory() memoryWatch {
	watch := memoryWatch{make(chan struct{}), make(chan float64)}
	go func() {
		for peak := 0.0; ; peak = max(peak, residentMiB()) {
			select {
			case <-watch.done:
				watch.peak <- peak
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	return watch
}

// stop returns the highest sample, in MiB.
func (w memoryWatch) stop() float64 {
	close(w.done)
	return <-w.peak
}

func residentMiB() float64 {
	var total uint64
	processes, _ := procfs.AllProcs() // processes come and go; those that cannot be read count as gone
	for _, process := range processes {
		args, _ := process.CmdLine()
		if len(args) < 2 || args[1] == "etcd" {
			continue
		}
		if program := filepath.Base(args[0]); program == "slipway" || program == "slipway-node" || program == "runc" && slices.Contains(args, "run") {
			memory, _ := process.ProcSMapsRollup()
			total += memory.Pss
		}
	}
	return float64(total) / (1 << 20)
}
