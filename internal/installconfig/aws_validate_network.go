package installconfig

import (
	"fmt"
	"slices"
	"strings"

	"slipway/internal/document"
)

// AWSSubnetsField is the path of the user's subnets, whichever way the file spells it.
const AWSSubnetsField = "platform.aws.vpc.subnets"

func (l *loader) foldAWSSubnets() {
	const older = "platform.aws.subnets"
	aws := l.Platform.AWS
	switch {
	case len(aws.Subnets) == 0:
	case aws.VPC.Exists():
		l.fail(older, "is the older form of vpc.subnets, which is set too", "keep one of the two")
	default:
		l.source.older[AWSSubnetsField] = older
		for i, id := range aws.Subnets {
			l.reword(document.Index(older, i), "is not a subnet's ID", "write the bare ID, or move entries with `id:` to "+AWSSubnetsField)
			aws.VPC.Subnets = append(aws.VPC.Subnets, AWSSubnet{ID: id})
		}
	}
}

func (l *loader) checkAWSSubnets() {
	vpc := l.Platform.AWS.VPC
	for i := range vpc.Subnets {
		subnet, path := &vpc.Subnets[i], document.Index(AWSSubnetsField, i)
		switch subnet.ID = strings.TrimSpace(subnet.ID); {
		case !isAWSID("subnet", subnet.ID):
			l.fail(path, "does not give a subnet's ID", "write one such as subnet-0a1b2c3d4e5f67890")
		case slices.ContainsFunc(vpc.Subnets[:i], func(earlier AWSSubnet) bool { return earlier.ID == subnet.ID }):
			l.fail(path, "repeats "+subnet.ID, "list it once")
		case vpc.HasRoles():
			l.checkAWSSubnetRoles(path+".roles", *subnet)
		}
	}
	if !vpc.HasRoles() {
		return
	}
	for _, use := range l.AWSSubnetUses() {
		if len(vpc.WithRole(use)) == 0 {
			l.fail(AWSSubnetsField, "has no subnet with the role "+string(use), "give it to at least one")
		}
	}
	if count := len(vpc.WithRole(IngressControllerLB)); count > 10 {
		l.fail(AWSSubnetsField, fmt.Sprintf("has %d subnets with the role %s", count, IngressControllerLB), "use at most 10")
	}
}

func (l *loader) checkAWSSubnetRoles(path string, subnet AWSSubnet) {
	if len(subnet.Roles) == 0 {
		l.fail(path, "is missing, though other subnets have roles", "give roles to all of them or to none")
	}
	for i, role := range subnet.Roles {
		switch field := document.Index(path, i) + ".type"; {
		case role.Type == "":
			l.fail(field, "is missing", "use "+oneOf(names(l.AWSSubnetUses()...)))
		case role.Type == EdgeNode:
			l.fail(field, string(EdgeNode)+" "+notYet, "remove this subnet, or use openshift-install")
		case slices.Contains(subnet.Roles[:i], role):
			l.fail(field, "repeats "+string(role.Type), "list it once")
		case role.Type == ControlPlaneExternalLB && l.Publish == PublishInternal:
			l.fail(field, "is for a load balancer that `publish: Internal` leaves out", "remove this role")
		case role.Type == ControlPlaneExternalLB && subnet.Has(ControlPlaneInternalLB):
			l.fail(field, "needs a public subnet, and "+string(ControlPlaneInternalLB)+" a private one", "give the two roles to different subnets")
		}
	}
}

// checkAWSRange only warns, since those who make the VPC themselves may do as they like.
func (l *loader) checkAWSRange() {
	if first := l.Networking.MachineNetwork[0].CIDR; first.IsValid() && first.Bits() < 16 && !l.Platform.AWS.VPC.Exists() {
		l.warn("networking.machineNetwork[0].cidr", "is larger than a VPC can be, so none can be made from it", "use a /16 or a smaller range")
	}
}

func (l *loader) checkAWSMTU() {
	const (
		field = "networking.clusterNetworkMTU"
		// A VPC carries frames of 9001 bytes, and OVNKubernetes' tunnels take 100 of them.
		lowest, highest = 1000, 8901
	)
	switch mtu := l.Networking.ClusterNetworkMTU; {
	case mtu == 0:
	case l.Networking.NetworkType != OVNKubernetes:
		l.fail(field, "is only for networkType OVNKubernetes", "remove it")
	case mtu < lowest || mtu > highest:
		l.fail(field, "is out of range", fmt.Sprintf("use %d to %d", lowest, highest))
	}
}
