package infra_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/cloud"
)

// Compute allows each machine a burst of questions, and some more after each minute.
func TestWaitingForAMachineIsNotThrottled(t *testing.T) {
	for name, limit := range map[string]struct {
		pace          cloud.Pace
		burst, refill int
	}{"operation": {infra.OperationPace, 45, 15}, "machine": {infra.LookPace, 36, 12}} {
		synctest.Test(t, func(t *testing.T) {
			asked, start := 0, time.Now()
			check(limit.pace.Poll(t.Context(), func(context.Context) (bool, error) {
				minutes := int(time.Since(start).Minutes())
				if asked++; asked > limit.burst+minutes*limit.refill {
					t.Fatalf("question %d about the %s comes after only %s", asked, name, time.Since(start))
				}
				return minutes == 20, nil
			}))
		})
	}
}
