//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"slipway/internal/table"
)

const (
	sampleEvery = 200 * time.Millisecond
	// The rows that are not programs. What ends between two samples is among the others.
	others, idle = "(others)", "(idle)"
	// negligible is the CPU time, in seconds, below which a program is among the others too.
	negligible = 0.15
)

// profile says what the whole machine did while a cluster was built, so it also shows whether the machine was quiet.
type profile struct {
	// cpu is in seconds, by program.
	cpu map[string]float64
	// peak and last are the memory of Slipway's own processes, in MiB. A page that several share counts once (PSS).
	peak, last float64
	// used is the CPU time of each process at the last sample, by its ID.
	used map[int]float64
}

func (p *profile) measure(build func() error) error {
	syscall.Sync()
	p.cpu, p.used = map[string]float64{}, map[int]float64{}
	p.sample()
	clear(p.cpu)
	before, errBefore := machineTimes()
	done := make(chan error)
	go func() { done <- build() }()
	for {
		select {
		case <-time.After(sampleEvery):
			p.sample()
		case err := <-done:
			after, errAfter := machineTimes()
			p.sample()
			p.cpu[others] = busy(after) - busy(before) - sum(p.cpu)
			p.cpu[idle] = (after.Idle - before.Idle) + (after.Iowait - before.Iowait)
			return errors.Join(err, errBefore, errAfter)
		}
	}
}

func machineTimes() (procfs.CPUStat, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return procfs.CPUStat{}, err
	}
	stat, err := proc.Stat()
	return stat.CPUTotal, err
}

func busy(t procfs.CPUStat) float64 { return t.User + t.Nice + t.System + t.IRQ + t.SoftIRQ }

func sum(seconds map[string]float64) (total float64) {
	for _, some := range seconds {
		total += some
	}
	return total
}

func (p *profile) sample() {
	p.last = 0
	processes, _ := procfs.AllProcs() // processes come and go; those that cannot be read count as gone
	for _, process := range processes {
		stat, err := process.Stat()
		args, _ := process.CmdLine()
		if err != nil || len(args) == 0 {
			continue
		}
		program := programOf(args)
		p.cpu[program] += max(0, stat.CPUTime()-p.used[process.PID])
		p.used[process.PID] = stat.CPUTime()
		// The hub keeps a runc for each node.
		if strings.HasPrefix(program, "slipway") || program == "runc" && slices.Contains(args, "run") {
			memory, _ := process.ProcSMapsRollup()
			p.last += float64(memory.Pss) / (1 << 20)
		}
	}
	p.peak = max(p.peak, p.last)
}

func programOf(args []string) string {
	switch program := filepath.Base(args[0]); {
	case program != "slipway-node" || len(args) == 1:
		return program
	case args[1] == "etcd":
		return "etcd"
	default:
		return program + " " + args[1]
	}
}

// fold counts a program among the others.
func (p *profile) fold(program string) {
	p.cpu[others] += p.cpu[program]
	delete(p.cpu, program)
}

func printProfiles(s shape, ours, floor profile) {
	either := maps.Clone(floor.cpu)
	maps.Copy(either, ours.cpu)
	for program := range either {
		if program != others && program != idle && max(ours.cpu[program], floor.cpu[program]) < negligible {
			ours.fold(program)
			floor.fold(program)
			delete(either, program)
		}
	}
	rows := []string{s.String() + "  CPU seconds\tslipway\tfloor"}
	for _, program := range slices.SortedFunc(maps.Keys(either), func(a, b string) int { return cmp.Or(cmp.Compare(ours.cpu[b], ours.cpu[a]), cmp.Compare(a, b)) }) {
		rows = append(rows, fmt.Sprintf("     %s\t%5.1f\t%5.1f", program, ours.cpu[program], floor.cpu[program]))
	}
	fmt.Println(table.Align(append(rows, fmt.Sprintf("     in all\t%5.1f\t%5.1f", sum(ours.cpu), sum(floor.cpu)))))
	fmt.Printf("%s  Slipway's own processes, etcd aside: %.0f MiB a node once installed; %.0f MiB in all at the peak, with the bootstrap node\n",
		s, ours.last/float64(s.masters+s.workers), ours.peak)
}
