package awstest

import (
	"fmt"
	"strings"

	"slipway/internal/testutil/cloudtest"
)

// The public images, which every region has.
const (
	Image    = "ami-0123456789abcdef0"
	ARMImage = "ami-0123456789abcdef1"
)

// publicImages is in the format of moto's MOTO_AMIS_PATH.
const publicImages = `[
{"ami_id": "` + Image + `", "architecture": "x86_64", "name": "coreos-x86_64", ` + imageFields + `},
{"ami_id": "` + ARMImage + `", "architecture": "arm64", "name": "coreos-aarch64", ` + imageFields + `}]`

const imageFields = `"owner_id": "111122223333", "public": true, "virtualization_type": "hvm", "root_device_type": "ebs", "root_device_name": "/dev/xvda"`

// BootImages lists images for us-east-1, us-east-2 and eu-west-1. A cluster elsewhere has to copy one.
func (a *Account) BootImages() []byte {
	const entry = `{"images": {"aws": {"regions": {"us-east-1": {"image": %[1]q}, "us-east-2": {"image": %[1]q}, "eu-west-1": {"image": %[1]q}}}}}`
	return fmt.Appendf(nil, `{"architectures": {"x86_64": %s, "aarch64": %s}}`, fmt.Sprintf(entry, Image), fmt.Sprintf(entry, ARMImage))
}

// InstallConfig returns the platform and the pools.
func (a *Account) InstallConfig(shape cloudtest.Shape) string {
	var config strings.Builder
	if shape.Small {
		config.WriteString("controlPlane: {name: master, replicas: 1}\ncompute: [{name: worker, replicas: 0}]\n")
	}
	fmt.Fprintf(&config, "platform:\n  aws:\n    region: %s\n", a.region)
	if shape.Small {
		fmt.Fprintf(&config, "    defaultMachinePlatform: {zones: [%sa]}\n", a.region)
	}
	if shape.SharedNetwork {
		fmt.Fprintf(&config, "    hostedZone: %s\n    vpc:\n      subnets:\n", a.shared.Zone)
		for i := range a.shared.Private {
			fmt.Fprintf(&config, "      - id: %s\n      - id: %s\n", a.shared.Private[i], a.shared.Public[i])
		}
	}
	return config.String()
}
