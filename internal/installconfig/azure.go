package installconfig

// Azure configures a cluster on Microsoft Azure.
type Azure struct {
	// Region is where the cluster runs, such as centralus.
	Region string `json:"region"`
}

// AzurePool holds the settings of a pool's virtual machines.
type AzurePool struct{}

// checkAzure completes and checks all that depends on the platform, once the common defaults are set.
func (l *loader) checkAzure() {}
