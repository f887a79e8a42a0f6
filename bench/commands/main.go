// Commands times every command of Slipway that needs no cluster, as a whole
// process, with openshift-install beside it wherever that has the same one.
// With -clouds, it times those that call AWS or Azure, against their stand-ins.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"
)

// bench holds the flags, and what follows from them.
type bench struct {
	slipway, peer string
	only          *regexp.Regexp
	budget        time.Duration
	work          string
	clouds        bool
	// width is that of the longest row's name.
	width int
}

func main() {
	log.SetFlags(0)
	b := bench{only: regexp.MustCompile("")}
	flag.StringVar(&b.slipway, "slipway", "bin/slipway", "the path of Slipway")
	flag.StringVar(&b.peer, "peer", "", "the path of openshift-install")
	flag.TextVar(b.only, "only", b.only, "time only the rows whose name matches this `expression`")
	flag.DurationVar(&b.budget, "budget", time.Second, "how long a row goes on, after its least number of rounds")
	flag.StringVar(&b.work, "keep", "", "an empty `directory` in which to leave the inputs, for profiling")
	flag.BoolVar(&b.clouds, "clouds", false, "time the clouds' commands instead, against stand-ins; needs Linux, moto_server and azurite-blob")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run() (err error) {
	if b.peer == "" {
		return errors.New("name the peer, as in: make bench PEER=path/to/openshift-install")
	}
	if b.clouds {
		if inside, err := isolated(); err != nil {
			return err
		} else if !inside {
			return rerunIsolated()
		}
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "slipway-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.work)
	}
	// Commands run inside their directories.
	for _, path := range []*string{&b.slipway, &b.peer, &b.work} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	return b.printTable()
}

func (b bench) printTable() error {
	rows := scenarios
	if b.clouds {
		rows = cloudScenarios(host{dir: b.work})
	}
	for _, s := range rows {
		b.width = max(b.width, len(s.name()))
	}
	fmt.Printf("Medians of interleaved runs; %d CPUs, %s/%s.\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Printf(rowFormat, b.width, "", "ROUNDS", "MS", "PEER", "RATIO", "CPU MS", "PEER", "RATIO", "MiB", "PEER", "CALLS", "PEER")
	for _, s := range rows {
		if b.only.MatchString(s.name()) {
			if err := b.printRow(s); err != nil {
				return err
			}
		}
	}
	if !b.clouds && b.only.MatchString("floor") {
		return b.printFloor()
	}
	return nil
}

const rowFormat = "%-*s %6v %7s %7s %6s %8s %7s %6s %5s %5s %5s %5s\n"

func (b bench) printRow(s scenario) error {
	trials := []trial{b.trial(s, b.slipway, "slipway")}
	if !s.oursAlone {
		trials = append(trials, b.trial(s, b.peer, "peer"))
	}
	results, err := alternate(trials, s.leastRounds(), b.budget)
	if err != nil {
		return err
	}
	cells := slices.Concat([]any{b.width, s.name(), len(results[0])},
		compare(results, wallMillis), compare(results, cpuMillis), compare(results, peakMiB)[:2], compare(results, calls)[:2])
	fmt.Printf(rowFormat, cells...)
	return nil
}

// compare gives our median, the peer's and their ratio. What there is none of is blank.
func compare(results [][]sample, quantity func(sample) float64) []any {
	cells := []any{"", "", ""}
	ours := median(results[0], quantity)
	if ours > 0 {
		cells[0] = fmt.Sprintf("%.0f", ours)
	}
	if ours > 0 && len(results) > 1 {
		peer := median(results[1], quantity)
		cells[1], cells[2] = fmt.Sprintf("%.0f", peer), fmt.Sprintf("%.1f", peer/ours)
	}
	return cells
}
