package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is what one run cost.
type sample struct {
	wall, cpu time.Duration
	peakBytes int64
	// calls are those to a cloud.
	calls int
}

func wallMillis(s sample) float64 { return s.wall.Seconds() * 1000 }
func cpuMillis(s sample) float64  { return s.cpu.Seconds() * 1000 }
func peakMiB(s sample) float64    { return float64(s.peakBytes) / (1 << 20) }
func calls(s sample) float64      { return float64(s.calls) }

func median(samples []sample, quantity func(sample) float64) float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = quantity(s)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// A trial is one run of something.
type trial func() (sample, error)

func (s scenario) leastRounds() int {
	// A round takes up to half a minute: the stand-in is slow to seed and to list, and the peer pauses ten seconds at a time.
	if s.destroys {
		return 1
	}
	return 3
}

// alternate has the trials take turns, and take turns to go first, so that a change in the machine's load falls on all.
func alternate(trials []trial, leastRounds int, budget time.Duration) ([][]sample, error) {
	results := make([][]sample, len(trials))
	for round, start := 0, time.Now(); round < leastRounds || time.Since(start) < budget; round++ {
		for turn := range trials {
			i := (round + turn) % len(trials)
			result, err := trials[i]()
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], result)
		}
	}
	return results, nil
}

func (b bench) trial(s scenario, program, label string) trial {
	return func() (sample, error) {
		p := place{s.where(), program, filepath.Join(b.work, label, s.where().name)}
		if err := p.prepare(); err != nil {
			return sample{}, err
		}
		if s.writes != "" || s.destroys {
			copied := filepath.Join(b.work, "copy")
			defer os.RemoveAll(copied)
			if err := os.CopyFS(copied, os.DirFS(p.dir)); err != nil {
				return sample{}, err
			}
			p.dir = copied
		}
		if s.destroys {
			return s.measureDestroying(p)
		}
		return s.measure(p)
	}
}

// runLimit ends a command that would go on trying for ever.
const runLimit = 3 * time.Minute

// measure runs the command once, and checks that it did its job.
func (s scenario) measure(p place) (sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.program, strings.Fields(s.command)...)
	// A home of its own keeps one run from leaving anything for the next.
	cmd.Dir, cmd.Env = p.dir, append(p.account.env(), "HOME="+p.dir, "OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE="+releaseImage)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err == nil {
		_, err = os.Stat(filepath.Join(p.dir, s.writes))
	}
	if err == nil && !strings.Contains(string(output), s.prints) {
		err = fmt.Errorf("it did not print %q", s.prints)
	}
	if err != nil {
		return sample{}, fmt.Errorf("%s, in %s: %w\n%.2000s", cmd, p.dir, err, output)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak, p.account.takeCalls()}, nil
}
