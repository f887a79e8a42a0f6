package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"syscall"
	"time"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform/none"
	"slipway/internal/release"
)

// floorBudgets is how many rows' time the floor gets: the time for an RSA key is a matter of chance.
const floorBudgets = 30

// printFloor compares "create ignition-configs" with generating the same keys, side by side in this process.
// The floor has no start of a process, no password hash, no signature and no file.
func (b bench) printFloor() error {
	config, findings := installconfig.Load([]byte(installConfig), installconfig.Options{Version: release.Default})
	if err := findings.Err(); err != nil {
		return err
	}
	specs := slices.Concat(pki.Shared(pki.RSA, manifests.InternalAPIHost(config)), none.Platform{}.Keys(config))
	for i := range specs {
		specs[i].Lifetime = 0 // This asks for no certificate.
	}
	keysAlone := func() (sample, error) {
		start, used := time.Now(), ownCPU()
		_, err := pki.Set{}.Ensure(context.Background(), specs, start)
		return sample{wall: time.Since(start), cpu: ownCPU() - used}, err
	}
	results, err := alternate([]trial{b.trial(firstIgnition, b.slipway, "slipway"), keysAlone}, firstIgnition.leastRounds(), floorBudgets*b.budget)
	if err != nil {
		return err
	}
	rsa := slices.DeleteFunc(slices.Clone(specs), func(spec pki.Spec) bool { return spec.Key != pki.RSA })
	fmt.Printf("\n%s, and its %d keys alone (%d are RSA); means of %d rounds, with the standard error:\n",
		createIgnition, len(specs), len(rsa), len(results[0]))
	fmt.Println("  time ", compareMeans(results[0], results[1], wallMillis))
	fmt.Println("  CPU  ", compareMeans(results[0], results[1], cpuMillis))
	return nil
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func compareMeans(whole, floor []sample, quantity func(sample) float64) string {
	a, errorOfA := mean(whole, quantity)
	b, errorOfB := mean(floor, quantity)
	return fmt.Sprintf("%.0f ms and %.0f ms: %.2f ± %.2f times the floor", a, b, a/b, a/b*math.Hypot(errorOfA/a, errorOfB/b))
}

func mean(samples []sample, quantity func(sample) float64) (mean, standardError float64) {
	n := float64(len(samples))
	for _, s := range samples {
		mean += quantity(s) / n
	}
	var squares float64
	for _, s := range samples {
		squares += (quantity(s) - mean) * (quantity(s) - mean)
	}
	return mean, math.Sqrt(squares / (n - 1) / n)
}
