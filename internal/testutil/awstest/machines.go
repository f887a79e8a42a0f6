package awstest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
)

const longestUserData = 16 << 10

func machineRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"ec2:RunInstances":            call.runInstances,
		"ec2:DescribeInstances":       call.describeInstances,
		"ec2:TerminateInstances":      call.terminateInstances,
		"ec2:CopyImage":               call.copyImage,
		"ec2:DeleteVolume":            call.deleteVolume,
		"ec2:DescribePlacementGroups": call.describePlacements,
		"ec2:CreatePlacementGroup":    call.createPlacement,
		"ec2:DeletePlacementGroup":    call.deletePlacement,
		"ec2:GetEbsDefaultKmsKeyId":   func(c call) reply { return c.succeed(leaf("kmsKeyId", "alias/aws/ebs")) },
	}[operation]
}

func (c call) runInstances() reply {
	if refusal, refused := c.checkLaunch(); refused {
		return refusal
	}
	// By default AWS deletes an instance's volumes with it, and moto does not.
	for i := range c.numbered("BlockDeviceMapping.%d.DeviceName") {
		if name := fmt.Sprintf("BlockDeviceMapping.%d.Ebs.DeleteOnTermination", i+1); !c.params.Has(name) {
			c.params.Set(name, "true")
		}
	}
	result := c.forward()
	if result.ok() {
		c.tag(result.doc.get(interfaces.id), interfaces)
	}
	return result
}

func (c call) checkLaunch() (refusal reply, refused bool) {
	image, size := c.params.Get("ImageId"), c.params.Get("InstanceType")
	subnet := c.lookUp(subnets, cmp.Or(c.params.Get("SubnetId"), c.params.Get("NetworkInterface.1.SubnetId")))
	zone, asked := subnet.get("availabilityZone"), c.params.Get("Placement.AvailabilityZone")
	userData, err := base64.StdEncoding.DecodeString(c.params.Get("UserData"))
	switch {
	case err != nil || len(userData) > longestUserData:
		return c.refuse("InvalidParameterValue", "user data is limited to %d bytes, in base64", longestUserData), true
	case c.lookUp(images, image) == nil:
		return c.missing(images, image), true
	case !c.usable(image):
		return c.refuse("InvalidAMIID.Unavailable", "the image %s is pending", image), true
	case c.profileUnknown():
		return c.refuse("InvalidParameterValue", "Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", c.profile()), true
	case subnet == nil:
		return reply{}, false
	case asked != "" && asked != zone:
		return c.refuse("InvalidParameterValue", "the subnet is in %s, not in %s", zone, asked), true
	case !c.ask(ec2, "DescribeInstanceTypeOfferings", "LocationType", "availability-zone", "Filter.1.Name", "instance-type", "Filter.1.Value.1", size).has("location", zone):
		return c.refuse("Unsupported", "the instance type %s is not offered in %s", size, zone), true
	}
	return reply{}, false
}

func (c call) profile() string {
	if arn := c.params.Get("IamInstanceProfile.Arn"); arn != "" {
		return path.Base(arn)
	}
	return c.params.Get("IamInstanceProfile.Name")
}

// profileUnknown reports whether EC2 has yet to hear from IAM of the profile that a launch names.
func (c call) profileUnknown() bool {
	name := c.profile()
	return name != "" && (c.lookUp(profiles, name) == nil || c.fresh(name, max(c.Lag, c.Scaled(profilePropagation))))
}

// tag applies what the request specifies for a kind that moto leaves untagged.
func (c call) tag(id string, k *kind) {
	if tags := c.tags(k.name); len(tags) > 0 {
		c.ask(ec2, "CreateTags", append(tags, "ResourceId.1", id)...)
	}
}

// describeInstances shows an instance's groups as its first interface's, and no network once it has ended.
func (c call) describeInstances() reply {
	result := c.forward()
	for _, reservation := range result.doc.list(instances.list) {
		instance := reservation.find("instancesSet").find("item")
		instance.drop("groupSet")
		if instances.gone(reservation) {
			instance.drop("subnetId", "vpcId", "privateIpAddress", "ipAddress", "networkInterfaceSet")
		} else {
			instance.kids = append(instance.kids, branch("groupSet", instance.list("groupSet")...))
		}
	}
	return result
}

func (c call) terminateInstances() reply {
	ids := c.numbered("InstanceId.%d")
	for _, id := range ids {
		if c.lookUp(instances, id) == nil {
			return c.missing(instances, id)
		}
	}
	ending := branch("instancesSet")
	for _, id := range ids {
		c.deleteSlowly(id, instanceTermination, func() {
			primary := c.lookUp(instances, id).get(interfaces.id)
			c.ask(ec2, c.action, "InstanceId.1", id)
			if c.lookUp(interfaces, primary) != nil {
				c.ask(ec2, "DeleteNetworkInterface", "NetworkInterfaceId", primary)
			}
		})
		ending.kids = append(ending.kids, branch("item", leaf(instances.id, id), branch("currentState", leaf("code", "32"), leaf("name", instances.deleting))))
	}
	return c.succeed(ending)
}

func (c call) copyImage() reply {
	result := c.forward()
	if id := result.doc.get(images.id); result.ok() {
		c.tag(id, images)
		c.tag(c.lookUp(images, id).get(snapshots.id), snapshots)
	}
	return result
}

func (c call) deleteVolume() reply {
	if id := c.params.Get("VolumeId"); c.lookUp(volumes, id).get("instanceId") != "" {
		return c.refuse("VolumeInUse", "the volume %s is attached", id)
	}
	return c.forward()
}

// Zones gives the zone of each instance by its Name tag.
func (a *Account) Zones() map[string]string {
	zones := map[string]string{}
	a.inspect(func(c call) {
		for _, instance := range c.live(instances) {
			zones[tagsOf(instance)["Name"]] = c.lookUp(subnets, instance.get("subnetId")).get("availabilityZone")
		}
	})
	return zones
}

// UserData returns that of the instance with a Name tag.
func (a *Account) UserData(name string) (data []byte) {
	a.inspect(func(c call) {
		attribute := c.ask(ec2, "DescribeInstanceAttribute", "InstanceId", with(c.live(instances), "value", name).get(instances.id), "Attribute", "userData")
		data, _ = base64.StdEncoding.DecodeString(attribute.get("value")) // It was checked at the launch.
	})
	return data
}
