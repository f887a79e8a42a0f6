package infra

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// design is all that is to be made, as the effective documents have it.
type design struct {
	spec     capi.ClusterSpec
	machines []capi.Machine
	// machineSets are those of the workers, which the cluster makes itself.
	machineSets document.Set
	identities  []identity
	sourceImage *layout.Image

	domain, baseDomain string
	// publicZone and privateZone are IDs. The first may have to be looked up, and the second made.
	publicZone, privateZone string
	// zoneRole is assumed for a private zone in another account.
	zoneRole string
}

// identity is what a pool's machines act as.
type identity struct {
	pool string
	// role and profile are the user's own. What is empty is made, though a profile needs no other role.
	role, profile string
}

const workerSpec = "spec.template.spec.providerSpec.value."

func readDesign(cluster platform.Cluster) (*design, error) {
	specs, findings := capi.Read(cluster.Documents)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	dns := cluster.Documents.Find("config.openshift.io", "DNS", "cluster")
	const restore = "; put it back, or make the machines yourself after `slipway create ignition-configs`"
	switch {
	case specs.Cluster == nil:
		return nil, errors.New("cluster-api/ has no " + capi.ClusterKind + restore)
	case !slices.ContainsFunc(specs.Machines, func(m capi.Machine) bool { return m.Name == cloud.BootstrapName(cluster.InfraID) }):
		return nil, errors.New("cluster-api/machines/ has no " + capi.MachineKind + " for the bootstrap machine" + restore)
	case len(specs.Machines)-1 != cluster.Config.Masters():
		return nil, fmt.Errorf("cluster-api/machines/ has %ss for %d masters, but controlPlane.replicas is %d; make the two agree", capi.MachineKind, len(specs.Machines)-1, cluster.Config.Masters())
	case dns == nil:
		return nil, errors.New("manifests/ has no DNS named cluster" + restore)
	case cluster.Config.Workers() > 0 && !cluster.Config.HasMachineAPI():
		return nil, errors.New("nothing would make the workers without the capability MachineAPI; enable it, or set compute[0].replicas to 0")
	}
	var facts layout.Facts
	if err := json.Unmarshal(cluster.Facts, &facts); err != nil {
		return nil, fmt.Errorf("cannot read the stored facts about AWS: %w", err)
	}
	d := &design{
		spec: *specs.Cluster, machines: specs.Machines, sourceImage: facts.SourceImage,
		machineSets: cluster.Documents.OfKind("machine.openshift.io", "MachineSet"),
		domain:      cluster.Config.Domain(), baseDomain: cluster.Config.BaseDomain,
		publicZone: dns.Text("spec.publicZone.id"),
		// Users remove the zones from this manifest to keep the ingress operator out of them. The API still needs its records.
		privateZone: cmp.Or(dns.Text("spec.privateZone.id"), cluster.Config.Platform.AWS.HostedZone),
		zoneRole:    cmp.Or(dns.Text("spec.platform.aws.privateZoneIAMRole"), cluster.Config.Platform.AWS.HostedZoneRole),
	}
	d.identities = d.readIdentities(cluster.Config, layout.Names(cluster.InfraID))
	return d, d.check(cluster).Err()
}

// check finds what is valid in the manifests of a cluster whose infrastructure the user makes, but cannot be made here.
func (d *design) check(cluster platform.Cluster) (findings diag.List) {
	infra := cloud.Reading{Object: cluster.Documents.OfKind(cloud.InfraGroup, capi.ClusterKind)[0]}
	if d.ownNetwork() {
		infra.Require(netip.MustParsePrefix(d.spec.Network.VPC.CIDRBlock).Bits() >= 16, "spec.network.vpc.cidrBlock",
			"is larger than a VPC can be", "make networking.machineNetwork a /16 or smaller")
		public := d.firstSubnets(true)
		bare := where(d.natZones(), func(zone string) bool { return public[zone] == "" })
		infra.Require(len(bare) == 0, "spec.network.subnets", "has no public subnet for a NAT gateway in "+strings.Join(bare, ", "),
			"add one in each zone or, with publish: Internal, name your own subnets in platform.aws.vpc.subnets")
	}
	infra.Require(!strings.HasPrefix(cluster.InfraID, "sg-"), "metadata.name", `begins with "sg-", which a security group's name must not`, "choose another name for the cluster")
	checkTags(&infra, d.spec.AdditionalTags)
	for _, machine := range d.machines {
		if machine.AMI.ID == "" && d.sourceImage == nil {
			findings = append(findings, cluster.Documents.Find(cloud.InfraGroup, capi.MachineKind, machine.Name).Error("spec.ami.id", "is missing", "name an image"))
		}
	}
	return append(findings, infra.Findings...)
}

// checkTags holds the cluster's tags to the rules of IAM, S3 and load balancing, which are stricter than EC2's.
func checkTags(infra *cloud.Reading, tags layout.Tags) {
	const fix = "change it there, or in platform.aws.userTags"
	allowed := regexp.MustCompile(`^[\pL\pZ\pN_.:/=+@-]*$`)
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		field := document.Child("spec.additionalTags", document.Printable(key))
		infra.Require(allowed.MatchString(key+tags[key]), field, "has more than the letters, digits, spaces and _.:/=+-@ that IAM and load balancers take", fix)
		infra.Require(!seen[strings.ToLower(key)], field, "differs from another key only by case, which IAM ignores", fix)
		seen[strings.ToLower(key)] = true
	}
}

// readIdentities lists each profile that a machine names. The workers' is there without any MachineSet, for those added later.
func (d *design) readIdentities(config *installconfig.Config, names layout.Names) []identity {
	profiles := []string{cmp.Or(config.AWSMachines(installconfig.WorkerPool).IAMProfile, names.Profile(installconfig.WorkerPool))}
	for _, machine := range d.machines {
		profiles = append(profiles, machine.IAMInstanceProfile)
	}
	for _, set := range d.machineSets {
		profiles = append(profiles, cmp.Or(set.Text(workerSpec+"iamInstanceProfile.id"), profiles[0]))
	}
	return mapped(distinct(profiles), func(profile string) identity {
		for _, pool := range []string{installconfig.MasterPool, installconfig.WorkerPool} {
			if profile == names.Profile(pool) {
				return identity{pool: pool, role: config.AWSMachines(pool).IAMRole}
			}
		}
		return identity{profile: profile}
	})
}

func (d *design) ownNetwork() bool { return d.spec.Network.VPC.ID == "" }

// natZones lists the zones that get a NAT gateway.
func (d *design) natZones() []string {
	private := where(d.spec.Network.Subnets, func(subnet capi.Subnet) bool { return d.ownNetwork() && !subnet.IsPublic })
	return distinct(mapped(private, func(subnet capi.Subnet) string { return subnet.AvailabilityZone }))
}

// firstSubnets gives the ID of each zone's first public or private subnet.
func (d *design) firstSubnets(public bool) map[string]string {
	first := map[string]string{}
	for _, subnet := range slices.Backward(d.spec.Network.Subnets) {
		if subnet.IsPublic == public {
			first[subnet.AvailabilityZone] = subnet.ID
		}
	}
	return first
}
