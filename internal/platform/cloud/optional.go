package cloud

// Optional leaves a zero value out of a request to a cloud's SDK.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
