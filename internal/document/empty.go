package document

// DropEmpty removes, at every depth of a JSON value, the fields that are null or
// hold an empty object or list. It reports whether nothing is left of the value.
func DropEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if DropEmpty(field) {
				delete(value, name)
			}
		}
		return len(value) == 0
	case []any:
		for _, item := range value {
			DropEmpty(item)
		}
		return len(value) == 0
	default:
		return value == nil
	}
}
