//go:build e2e && linux

package e2e

import (
	"fmt"
	"testing"
)

// BenchmarkRollOut times a change from the start of kubectl until a pool of two workers is Updated, one node at a time.
func BenchmarkRollOut(b *testing.B) {
	dir := newOperatorCluster(b).dir
	for _, change := range []struct{ name, path string }{{"no-reboot", "/etc/quiet/file"}, {"reboot", "/etc/file"}} {
		b.Run(change.name, func(b *testing.B) {
			c := cluster{b, dir}
			for n := 0; b.Loop(); n++ {
				c.roll("worker", func() { c.apply(machineConfig("60-"+change.name, "worker", withFile(change.path, fmt.Sprint(n)))) })
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/roll-out")
		})
	}
}
