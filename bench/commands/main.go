// Commands times whole commands of Slipway beside those of openshift-install,
// on the same install-config, and prints the ratios.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

// A scenario is a command to time, in a new directory that holds the install-config.
type scenario struct {
	name string
	// before runs first, untimed.
	before  string
	command string
	// writes is a file that must exist afterwards.
	writes string
}

var scenarios = []scenario{
	{name: "version", command: "version"},
	{name: "create manifests", command: "create manifests", writes: "manifests/cluster-config.yaml"},
	{name: "create ignition-configs", command: "create ignition-configs", writes: "bootstrap.ign"},
	{name: "  after create manifests", before: "create manifests", command: "create ignition-configs", writes: "bootstrap.ign"},
}

func main() {
	log.SetFlags(0)
	slipway := flag.String("slipway", "bin/slipway", "the path of Slipway")
	peer := flag.String("peer", "", "the path of openshift-install")
	rounds := flag.Int("rounds", 21, "how many times each program runs each command")
	flag.Parse()
	if err := compare(*slipway, *peer, *rounds); err != nil {
		log.Fatal(err)
	}
}

func compare(slipway, peer string, rounds int) error {
	if peer == "" || rounds < 1 {
		return errors.New("name the peer, as in: make bench PEER=path/to/openshift-install; -rounds is at least 1")
	}
	fmt.Printf("Medians of %d interleaved runs, with the quartiles; %d CPUs, %s/%s.\n\n", rounds, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "COMMAND\tSLIPWAY\tPEER\tSPEED-UP\tSLIPWAY PEAK\tPEER PEAK\tMEMORY RATIO")
	for _, s := range scenarios {
		results, err := s.alternate([2]string{slipway, peer}, rounds)
		if err != nil {
			return err
		}
		ours, theirs := results[0], results[1]
		fmt.Fprintf(table, "%s\t%s\t%s\t%.1fx\t%.0f MiB\t%.0f MiB\t%.2f\n", s.name, ours.timeText(), theirs.timeText(),
			quantile(theirs.seconds, 0.5)/quantile(ours.seconds, 0.5),
			quantile(ours.peakMiB, 0.5), quantile(theirs.peakMiB, 0.5), quantile(ours.peakMiB, 0.5)/quantile(theirs.peakMiB, 0.5))
	}
	return table.Flush()
}

// alternate has the programs take turns, and take turns to go first, so that a
// change in the machine's load falls on both. An uncounted round warms the caches.
func (s scenario) alternate(programs [2]string, rounds int) (results [2]samples, err error) {
	for round := range rounds + 1 {
		for turn := range programs {
			i := (round + turn) % len(programs)
			elapsed, peak, err := s.measure(programs[i])
			if err != nil {
				return results, err
			}
			if round > 0 {
				results[i].add(elapsed, peak)
			}
		}
	}
	return results, nil
}

type samples struct{ seconds, peakMiB []float64 }

func (s *samples) add(elapsed time.Duration, peakBytes int64) {
	s.seconds, s.peakMiB = append(s.seconds, elapsed.Seconds()), append(s.peakMiB, float64(peakBytes)/(1<<20))
}

func (s samples) timeText() string {
	return fmt.Sprintf("%.0f ms (%.0f-%.0f)", 1000*quantile(s.seconds, 0.5), 1000*quantile(s.seconds, 0.25), 1000*quantile(s.seconds, 0.75))
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Round(q*float64(len(values)-1)))]
}
