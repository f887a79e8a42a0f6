package testutil

import "slices"

// OnlyTheCloudShows reports whether the fault in one of the reference install-configs is one that no offline check can find.
func OnlyTheCloudShows(name string) bool {
	return slices.Contains([]string{"aws-no-public-zone", "aws-type-too-small", "aws-type-unknown", "aws-zone-nonexistent"}, name)
}
