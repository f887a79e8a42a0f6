package installconfig

// AWS configures a cluster on Amazon Web Services.
type AWS struct {
	// Region is where the cluster runs, such as us-east-1.
	Region string `json:"region"`
}

// AWSPool holds the settings of a pool's instances.
type AWSPool struct{}

// checkAWS completes and checks all that depends on the platform, once the common defaults are set.
func (l *loader) checkAWS() {}
