package installconfig

// checkCloudFields refuses what only another platform can honour.
func (l *loader) checkCloudFields() {
	if l.Networking.ClusterNetworkMTU != 0 && l.Platform.AWS == nil {
		l.fail("networking.clusterNetworkMTU", "needs platform aws", "remove it")
	}
	if l.isSet("operatorPublishingStrategy") && (l.Publish != PublishMixed || l.Platform.Azure == nil) {
		l.fail("operatorPublishingStrategy", "needs publish Mixed on platform azure", "remove it")
	}
	for path, pool := range l.pools() {
		if pool.Platform.AWS != nil && l.Platform.AWS == nil {
			l.fail(path+".platform.aws", "needs platform aws", "remove it")
		}
		if pool.Platform.Azure != nil && l.Platform.Azure == nil {
			l.fail(path+".platform.azure", "needs platform azure", "remove it")
		}
	}
	if l.Platform.IsCloud() {
		l.checkCloudShape()
		return
	}
	if l.Publish != PublishExternal {
		l.fail("publish", string(l.Publish)+" needs a cloud platform", "remove it")
	}
	if l.CredentialsMode != "" {
		l.fail("credentialsMode", "needs a cloud platform", "remove it")
	}
}

// checkCloudShape refuses the control planes that need machines of the user's own.
func (l *loader) checkCloudShape() {
	const problem, fix = "needs machines that you provide", "remove it, or use platform none"
	if architecture := l.ControlPlane.Architecture; architecture != AMD64 && architecture != ARM64 {
		l.fail("controlPlane.architecture", "platform "+string(l.Platform.Name())+" has no "+string(architecture)+" machines", "use amd64 or arm64")
	}
	if l.Arbiter != nil {
		l.fail("arbiter", problem, fix)
	}
	if l.ControlPlane.Fencing != nil {
		l.fail("controlPlane.fencing", problem, fix)
	}
	if l.BootstrapInPlace != nil {
		l.fail("bootstrapInPlace", problem, fix)
	}
}
