package validate

import "sync"

// memoize returns a function that calls compute once for each key, however many goroutines ask.
func memoize[K comparable, V any](compute func(K) V) func(K) V {
	var mutex sync.Mutex
	values := map[K]func() V{}
	return func(key K) V {
		mutex.Lock()
		if values[key] == nil {
			values[key] = sync.OnceValue(func() V { return compute(key) })
		}
		value := values[key]
		mutex.Unlock()
		return value()
	}
}
