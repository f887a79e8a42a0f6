// Directory times whole slipway processes on an install directory: what a rerun
// with nothing to do costs, and how the cost grows with added manifests.
//
//	go build -o bin/slipway ./cmd/slipway && go run ./bench/directory bin/slipway
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const config = `apiVersion: v1
baseDomain: example.com
metadata: {name: bench}
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
`

const manifest = `apiVersion: v1
kind: ConfigMap
metadata:
  name: added-%d
  namespace: default
data:
  round: "%d"
`

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: directory PATH-TO-SLIPWAY")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(slipway string) error {
	root, err := os.MkdirTemp("", "slipway-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	create := func(added int) trial { return createTrial(slipway, filepath.Join(root, fmt.Sprint(added)), added) }

	version := func(int) (time.Duration, error) { return timed(slipway, "version") }
	if err := compare(101, "version", version, "rerun", create(0)); err != nil {
		return err
	}
	return compare(11, "200 manifests", create(200), "2000 manifests", create(2000))
}

// A trial runs one process and returns how long it took.
type trial func(round int) (time.Duration, error)

// createTrial times "create ignition-configs" after every added manifest has changed.
func createTrial(slipway, dir string, added int) trial {
	return func(round int) (time.Duration, error) {
		if err := os.MkdirAll(filepath.Join(dir, "manifests"), 0o700); err != nil {
			return 0, err
		}
		files := map[string]string{"install-config.yaml": config}
		for i := range added {
			files[fmt.Sprintf("manifests/added-%d.yaml", i)] = fmt.Sprintf(manifest, i, round)
		}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				return 0, err
			}
		}
		return timed(slipway, "create", "ignition-configs", "--dir", dir)
	}
}

func timed(program string, args ...string) (time.Duration, error) {
	start := time.Now()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%s %v: %w\n%s", program, args, err, output)
	}
	return time.Since(start), nil
}

// compare prints two trials' medians and their ratio. They take turns, so that other load weighs on both alike.
func compare(rounds int, firstName string, first trial, secondName string, second trial) error {
	var times [2][]time.Duration
	for round := range rounds + 1 {
		for i, trial := range []trial{first, second} {
			took, err := trial(round)
			if err != nil {
				return err
			}
			// The first round makes the keys.
			if round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	a, b := median(times[0]), median(times[1])
	fmt.Printf("%s: %.1f ms\n%s: %.1f ms\nratio %[3]s / %[1]s: %.2[5]f\n", firstName, a, secondName, b, b/a)
	return nil
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
