package cloud_test

import (
	"fmt"
	"testing"

	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/cloudtest"
)

// roomyAWS has quotas of addresses, processors, VPCs and both kinds of gateway for many clusters.
func roomyAWS(tb testing.TB) cloudtest.Cloud {
	tb.Helper()
	account := awstest.NewIn(tb, "us-east-2")
	for code, service := range map[string]string{"L-0263D0A3": "ec2", "L-1216C47A": "ec2", "L-F678F1CE": "vpc", "L-A4707A72": "vpc", "L-FE5A380F": "vpc"} {
		account.SetQuota(service, code, 1000)
	}
	return account
}

// BenchmarkCrowd runs whole commands in an account that holds other clusters. Most of
// the time is the stand-in's, so the number of calls says more about a real cloud.
func BenchmarkCrowd(b *testing.B) {
	for platform, start := range map[string]func(testing.TB) cloudtest.Cloud{"aws": roomyAWS, "azure": startAzure} {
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
