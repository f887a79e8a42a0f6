// Commands times every command of Slipway that needs no cluster, as a whole
// process, with openshift-install beside it wherever that has the same one.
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
	"time"
)

// bench holds the flags.
type bench struct {
	slipway, peer string
	only          *regexp.Regexp
	budget        time.Duration
	work          string
}

func main() {
	log.SetFlags(0)
	b := bench{only: regexp.MustCompile("")}
	flag.StringVar(&b.slipway, "slipway", "bin/slipway", "the path of Slipway")
	flag.StringVar(&b.peer, "peer", "", "the path of openshift-install")
	flag.TextVar(b.only, "only", b.only, "time only the rows whose name matches this `expression`")
	flag.DurationVar(&b.budget, "budget", time.Second, "how long a row goes on, after its least number of rounds")
	flag.StringVar(&b.work, "keep", "", "an empty `directory` in which to leave the inputs, for profiling")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run() (err error) {
	if b.peer == "" {
		return errors.New("name the peer, as in: make bench PEER=path/to/openshift-install")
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
	fmt.Printf("Medians of interleaved runs; %d CPUs, %s/%s.\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Printf(rowFormat, "", "ROUNDS", "MS", "PEER", "RATIO", "CPU MS", "PEER", "RATIO", "MiB", "PEER")
	for _, s := range scenarios {
		if b.only.MatchString(s.name()) {
			if err := b.printRow(s); err != nil {
				return err
			}
		}
	}
	if b.only.MatchString("floor") {
		return b.printFloor()
	}
	return nil
}

const rowFormat = "%-64s %6v %7s %7s %6s %8s %7s %6s %5s %5s\n"

func (b bench) printRow(s scenario) error {
	trials := []trial{b.trial(s, b.slipway, "slipway")}
	if !s.oursAlone {
		trials = append(trials, b.trial(s, b.peer, "peer"))
	}
	results, err := alternate(trials, b.budget)
	if err != nil {
		return err
	}
	cells := []any{s.name(), len(results[0])}
	for _, quantity := range []func(sample) float64{wallMillis, cpuMillis, peakMiB} {
		ours := median(results[0], quantity)
		theirs, ratio := "", ""
		if !s.oursAlone {
			peer := median(results[1], quantity)
			theirs, ratio = fmt.Sprintf("%.0f", peer), fmt.Sprintf("%.1f", peer/ours)
		}
		cells = append(cells, fmt.Sprintf("%.0f", ours), theirs, ratio)
	}
	fmt.Printf(rowFormat, cells[:len(cells)-1]...) // Memory needs no ratio.
	return nil
}
