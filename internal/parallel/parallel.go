// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the result of work for each item, in the items' order.
func Map[T, R any](items []T, work func(T) R) []R {
	if len(items) == 1 {
		return []R{work(items[0])}
	}
	results := make([]R, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	// A goroutine for each item would grow a new stack each time.
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
