package cloud_test

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"time"

	"slipway/internal/install"
	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/cloudtest"
)

// provisioner is a cloud's, with the plan that its Create runs.
type provisioner interface {
	platform.Provisioner
	Plan(ctx context.Context, order platform.Order) (*cloud.Plan, error)
}

// timing is a cloud for the benchmark of delays.
type timing struct {
	start       func(testing.TB) cloudtest.Cloud
	provisioner provisioner
	// release, if set, takes the place of the default one.
	release string
	// scale shortens the real cloud's delays. The smaller it is, the more the stand-in's own time counts.
	scale float64
	// createPath and destroyPath are the longest chains of the real cloud's delays that no installer can avoid.
	createPath, destroyPath time.Duration
	// stages are those that openshift-install runs one after another. A kind that is in none waits only for what it needs.
	stages [][]cloud.Kind
}

// benchmarkDelays times a cluster with the cloud's defaults. It reports the seconds that the real cloud would take, and ratios.
func benchmarkDelays(b *testing.B, c timing) {
	b.Helper()
	logger := slog.Default()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	defer slog.SetDefault(logger)
	c.measure(b, 0, nil) // The stand-in is slow the first time that it hears of each service.
	var create, destroy, staged time.Duration
	for b.Loop() {
		create, destroy = c.measure(b, c.scale, nil)
		staged, _ = c.measure(b, c.scale, c.stages)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(create.Seconds()/c.scale, "create-s")
	b.ReportMetric(destroy.Seconds()/c.scale, "destroy-s")
	b.ReportMetric(staged.Seconds()/c.scale, "staged-s")
	b.ReportMetric(create.Seconds()/c.scale/c.createPath.Seconds(), "create/path")
	b.ReportMetric(destroy.Seconds()/c.scale/c.destroyPath.Seconds(), "destroy/path")
	b.ReportMetric(staged.Seconds()/create.Seconds(), "staged/create")
}

// measure creates a cluster in a new account and, unless that was in stages, destroys it.
func (c timing) measure(b *testing.B, scale float64, stages [][]cloud.Kind) (create, destroy time.Duration) {
	b.Helper()
	u := newUser(b, c.start(b), "demo", cloudtest.Shape{})
	if c.release != "" {
		u.run("create manifests --release-image " + c.release)
	}
	u.cloud.Proxy().Setenv(u.env()...)
	order := u.order()
	u.cloud.Behave(cloudtest.Behaviour{TimeScale: scale})

	started := time.Now()
	plan := must(c.provisioner.Plan(b.Context(), order))
	addBarriers(plan, stages)
	must(plan.Run(b.Context(), order))
	// What the plan did not wait for counts all the same.
	if slow, knows := u.cloud.(interface{ Ready() time.Time }); knows {
		time.Sleep(time.Until(slow.Ready()))
	}
	create = time.Since(started)
	if stages != nil {
		return create, 0
	}
	u.cloud.SeedOperators("demo", order.InfraID)
	started = time.Now()
	must(c.provisioner.Destroy(b.Context(), platform.Removal{Cluster: order.Cluster}))
	return create, time.Since(started)
}

func (u *user) order() platform.Order {
	dir := must(install.Open(u.Context(), u.dir, "benchmark"))
	defer dir.Close()
	made := must(install.UpdateAssets(u.Context(), dir, install.Options{Dir: u.dir, BootImagesFile: u.bootImages(), Now: time.Now()}, nil))
	return platform.Order{Cluster: made.Cluster, Ignition: made.Ignition, InstallDir: u.dir}
}

// addBarriers has each step wait for all of the earlier stages.
func addBarriers(plan *cloud.Plan, stages [][]cloud.Kind) {
	for i, stage := range stages {
		earlier := slices.Concat(stages[:i]...)
		for _, step := range plan.Steps {
			for _, other := range plan.Steps {
				if slices.Contains(stage, step.Kind) && slices.Contains(earlier, other.Kind) {
					step.After(other)
				}
			}
		}
	}
}
