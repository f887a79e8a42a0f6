package cloud_test

import (
	"fmt"
	"testing"

	"slipway/internal/testutil/cloudtest"
)

// BenchmarkCrowd runs whole commands in an account that holds other clusters. Most of
// the time is the stand-in's, so the number of calls says more about a real cloud.
func BenchmarkCrowd(b *testing.B) {
	for platform, start := range map[string]func(testing.TB) cloudtest.Cloud{"aws": awsIn("us-east-2"), "azure": startAzure} {
		for _, others := range []int{0, 20} {
			u := newUser(b, start(b), "demo", cloudtest.Shape{})
			u.run("create infrastructure")
			for i := range others {
				u.cloud.SeedUpstream(fmt.Sprint("other", i), fmt.Sprintf("other%d-%05d", i, i))
			}
			for name, words := range map[string]string{
				"status":  "status",
				"plan":    "create infrastructure --dry-run",
				"destroy": "destroy cluster --dry-run",
				"list":    fmt.Sprintf("list clusters --platform %s --region %s", platform, u.cloud.Region()),
			} {
				b.Run(fmt.Sprintf("%s/%s/others=%d", platform, name, others), func(b *testing.B) {
					for b.Loop() {
						b.ReportMetric(float64(len(u.runReadOnly(words).calls)), "calls")
					}
				})
			}
		}
	}
}
