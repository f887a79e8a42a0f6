package capi

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// Machine is one that the installer makes itself.
type Machine struct {
	Name      string
	Bootstrap bool
	MachineSpec
}

// Subnet finds one by its ID.
func (n Network) Subnet(id string) (Subnet, bool) {
	if i := slices.IndexFunc(n.Subnets, func(subnet Subnet) bool { return subnet.ID == id }); i >= 0 {
		return n.Subnets[i], true
	}
	return Subnet{}, false
}

// Read finds the specs, and all in them that the provisioner would not or could not act on. That they are absent is no finding.
func Read(documents document.Set) (cloud.Specs[ClusterSpec, Machine], diag.List) {
	return cloud.ReadClusterAPI(documents, ClusterKind, checkCluster, MachineKind, takeMachine)
}

type checker struct{ *cloud.Reading }

func checkCluster(r *cloud.Reading, spec ClusterSpec) {
	c := checker{r}
	names := layout.Names(c.Object.Name)
	c.Present("spec", "region")
	c.named("spec.s3Bucket.name", names.Bucket())
	c.named("spec.controlPlaneLoadBalancer.name", names.InternalLB())
	c.Require(!spec.Bastion.Enabled, "spec.bastion.enabled", "asks for a machine that Slipway does not make", "remove it")
	lifetime, _ := time.ParseDuration(spec.S3Bucket.PresignedURLDuration)
	c.Require(lifetime >= time.Minute && lifetime <= 7*24*time.Hour,
		"spec.s3Bucket.presignedURLDuration", "is not a time between a minute and a week", "write it as 1h")
	c.network(spec.Network)
	c.loadBalancer("spec.controlPlaneLoadBalancer", spec.InternalLB, Internal, spec.Network)
	if spec.ExternalLB != nil {
		c.named("spec.secondaryControlPlaneLoadBalancer.name", names.ExternalLB())
		c.loadBalancer("spec.secondaryControlPlaneLoadBalancer", *spec.ExternalLB, InternetFacing, spec.Network)
	}
}

func (c checker) network(network Network) {
	const at = "spec.network."
	c.Require(len(network.Subnets) > 0, at+"subnets", "is empty", "list the subnets")
	if network.VPC.ID == "" {
		c.newSubnets(network, c.Range(at+"vpc.cidrBlock"))
	}
	for i := range network.NodePortSources {
		c.Range(document.Index(at+"nodePortIngressRuleCidrBlocks", i))
	}
	for i, ports := range network.CNI.Rules {
		c.ports(document.Index(at+"cni.cniIngressRules", i), ports)
	}
	c.rules(at+"additionalControlPlaneIngressRules", network.ControlPlaneRules)
	c.rules(at+"additionalNodeIngressRules", network.NodeRules)
}

func (c checker) newSubnets(network Network, vpc netip.Prefix) {
	var taken []netip.Prefix
	for i, subnet := range network.Subnets {
		at := document.Index("spec.network.subnets", i)
		c.Present(at, "id", "availabilityZone")
		c.Require(!slices.ContainsFunc(network.Subnets[:i], func(other Subnet) bool { return other.ID == subnet.ID }),
			at+".id", "is also an earlier subnet's", "give each its own")
		block := c.Range(at + ".cidrBlock")
		c.Require(!vpc.IsValid() || vpc.Contains(block.Addr()) && block.Bits() >= vpc.Bits(), at+".cidrBlock", "is outside the VPC's range", "choose a part of "+vpc.String())
		c.Require(!slices.ContainsFunc(taken, block.Overlaps), at+".cidrBlock", "overlaps an earlier subnet", "choose a free range")
		taken = append(taken, block)
	}
}

// named refuses another name for what the Machine API, or destroy, finds by its name.
func (c checker) named(field, name string) {
	c.Require(c.Object.Text(field) == name, field, "is a name that cannot be changed", "make it "+name)
}

func (c checker) ports(at string, ports Ports) {
	c.Require(len(ports.Description) <= 255 && regexp.MustCompile(`^[\w .:/()#,@[\]+=&;{}!$*-]*$`).MatchString(ports.Description),
		at+".description", "is not one that EC2 takes", "use up to 255 letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*")
	if _, err := strconv.ParseUint(ports.Protocol, 10, 8); err != nil {
		c.OneOf(at+".protocol", "tcp", "udp", "icmp", "-1")
	}
	if ports.Protocol == "tcp" || ports.Protocol == "udp" {
		c.Require(0 <= ports.FromPort && ports.FromPort <= ports.ToPort && ports.ToPort < 1<<16, at+".toPort", "does not end a range of ports", "make it at least fromPort, and at most 65535")
	}
}

func (c checker) rules(list string, rules []IngressRule) {
	for i, rule := range rules {
		at := document.Index(list, i)
		c.ports(at, rule.Ports)
		c.Require(len(rule.CIDRBlocks)+len(rule.SourceGroupIDs)+len(rule.SourceGroups) > 0, at, "has no source", "add cidrBlocks or sourceSecurityGroupRoles")
		for j := range rule.CIDRBlocks {
			c.Range(document.Index(at+".cidrBlocks", j))
		}
		for j, group := range rule.SourceGroups {
			c.Require(slices.Contains(layout.Groups(), group), document.Index(at+".sourceSecurityGroupRoles", j),
				"is not one of the cluster's security groups", fmt.Sprint("use one of ", layout.Groups()))
		}
	}
}

func (c checker) loadBalancer(at string, balancer LoadBalancer, scheme string, network Network) {
	c.OneOf(at+".loadBalancerType", NLB)
	c.OneOf(at+".scheme", scheme)
	c.OneOf(at+".healthCheckProtocol", "HTTPS", "HTTP", "TCP")
	c.rules(at+".ingressRules", balancer.IngressRules)
	for i, id := range balancer.Subnets {
		_, listed := network.Subnet(id)
		c.Require(listed, document.Index(at+".subnets", i), "is not among spec.network.subnets", "add it there")
	}
	ports := []int32{layout.APIPort}
	for i, listener := range balancer.AdditionalListeners {
		at := document.Index(at+".additionalListeners", i)
		c.Require(listener.Port > 0 && listener.Port < 1<<16 && !slices.Contains(ports, listener.Port), at+".port", "is not a free port", "choose another")
		ports = append(ports, listener.Port)
		c.OneOf(at+".protocol", "", "TCP")
		c.OneOf(at+".healthCheck.protocol", "", "HTTPS", "HTTP", "TCP")
	}
}

func takeMachine(r *cloud.Reading, spec MachineSpec, cluster *ClusterSpec) Machine {
	c, machine := checker{r}, Machine{Name: r.Object.Name, Bootstrap: r.IsBootstrap(), MachineSpec: spec}
	c.Present("spec", "instanceType", "iamInstanceProfile", "rootVolume.size")
	c.Require(machine.UncompressedUserData, "spec.uncompressedUserData", "is not true, but Ignition needs that", "make it true")
	c.OneOf("spec.ignition.version", IgnitionVersion)
	if machine.Bootstrap {
		c.OneOf("spec.ignition.storageType", InBucket)
	} else {
		c.OneOf("spec.ignition.storageType", InUserData)
	}
	c.OneOf("spec.instanceMetadataOptions.httpTokens", "", "optional", "required")
	c.OneOf("spec.instanceMetadataOptions.httpEndpoint", "", "enabled")
	c.OneOf("spec.tenancy", "", "default", "dedicated")
	c.Require(machine.RootVolume.DeviceName == "", "spec.rootVolume.deviceName", "is decided by the image", "remove it")
	for i := range machine.NonRootVolumes {
		c.Present(document.Index("spec.nonRootVolumes", i), "deviceName", "size")
	}
	key := machine.Subnet.Key()
	c.Require(key != "", "spec.subnet", "does not name one subnet", "give its id, or one filter "+NameFilter+" with one value")
	if cluster != nil {
		subnet, listed := cluster.Network.Subnet(key)
		c.Require(listed, "spec.subnet", "is not among the subnets of the "+ClusterKind, "name one of those")
		c.Require(!listed || subnet.IsPublic || !machine.PublicIP, "spec.publicIP", "needs a public subnet", "make it false, or name one")
	}
	return machine
}
