package gather

import "context"

// first tries all ways at once, and returns what the first to succeed gives. It cancels the others,
// and discards what they still give. If all fail it returns their errors, in the order of the ways.
func first[T any](ctx context.Context, discard func(T), ways ...func(context.Context) (T, error)) (T, []error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	values, errs := make([]T, len(ways)), make([]error, len(ways))
	ended, returned := make(chan int), make(chan struct{})
	defer close(returned)
	for i, way := range ways {
		go func() {
			values[i], errs[i] = way(ctx)
			select {
			case ended <- i:
			case <-returned:
				if errs[i] == nil {
					discard(values[i])
				}
			}
		}()
	}
	for range ways {
		if i := <-ended; errs[i] == nil {
			return values[i], nil
		}
	}
	return *new(T), errs
}
