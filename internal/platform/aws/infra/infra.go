// Package infra makes and removes a cluster's resources on AWS.
package infra

// Provisioner is the half of the platform that has resources.
type Provisioner struct{}
