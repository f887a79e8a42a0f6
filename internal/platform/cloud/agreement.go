package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/merge"
)

const (
	masterTemplate = "spec.template.machines_v1beta1_machine_openshift_io"
	templateSpec   = masterTemplate + "." + providerSpec
	agree          = "make the two agree, or set it for the whole pool in install-config.yaml"
)

// CheckAgreement finds where the documents, whoever wrote them, disagree about a machine. A master
// would then be made in one place and recorded in another, and the cluster would replace it.
func (v Vocabulary) CheckAgreement(documents document.Set) diag.List {
	c := agreement{Vocabulary: v, whole: documents.Find(configv1.GroupName, "Infrastructure", "cluster") != nil}
	if v.SubnetZones != nil {
		c.subnetZones = v.SubnetZones(documents)
	}
	masters := v.masters(documents)
	recorded := c.checkMasters(masters, documents.OfKind(InfraGroup, v.InfraKind))
	for _, set := range documents.OfKind(machineAPIGroup, "MachineSet") {
		if spec := "spec.template." + providerSpec; set.Text(spec+".kind") == v.SpecKind {
			c.read(v.Spec, set, spec)
		}
	}
	switch set := documents.Find(machineAPIGroup, "ControlPlaneMachineSet", "cluster"); {
	case set == nil || set.Text("spec.state") != "Active" || set.Text(templateSpec+".kind") != v.SpecKind:
	case len(masters) > 0:
		c.checkSet(set, recorded)
		c.checkTemplate(set, masters)
	case c.whole:
		c.warn(ClaimAt(set, "spec.state"), "is Active, but no master has a Machine, so its operator would never be available", "delete this file too")
	}
	return c.findings
}

type agreement struct {
	Vocabulary
	// whole says that the documents are all of a cluster's, so that what they lack is really missing.
	whole       bool
	subnetZones map[string]Claim
	findings    diag.List
}

// checkMasters holds each master's Machine against the object from which it is made, and returns where the Machines put them.
func (c *agreement) checkMasters(masters, infraMachines document.Set) (recorded []site) {
	made := map[string]site{}
	for _, machine := range infraMachines {
		made[machine.Name] = c.readMachine(c.Infra, machine, "")
	}
	for _, machine := range masters {
		mine, whose := c.readMachine(c.Spec, machine, providerSpec), machine.Name+" is made with"
		other, found := made[machine.Name]
		if !found && c.whole && len(made) > 0 {
			c.fail(ClaimAt(machine, "metadata.name"), "has no "+c.InfraKind+" of that name, so this master would never be made",
				"restore that in cluster-api/machines/, or change controlPlane.replicas in install-config.yaml")
		}
		c.compare(mine, other, whose)
		if mine.disk.contradicts(other.disk) {
			c.warn(mine.disk, contrast(mine.disk, whose, other.disk), agree)
		}
		recorded = append(recorded, mine)
	}
	return recorded
}

// readMachine reads one machine. Where no subnet can imply its zone, to leave that out is to ask for none.
func (c *agreement) readMachine(fields Fields, object *document.Object, under string) site {
	s := c.read(fields, object, under)
	if s.zone.Value == "" && c.SubnetZones == nil {
		s.zone = Claim{"none", object, document.Child(under, fields.Zone[0])}
	}
	return s
}

// read completes a site's zone from its subnet, and checks that the two agree.
func (c *agreement) read(fields Fields, object *document.Object, under string) site {
	s := fields.read(object, under)
	switch zone := c.subnetZones[s.subnet.Value]; {
	case s.zone.contradicts(zone):
		c.fail(s.zone, fmt.Sprintf("is %s, but the subnet %s is in %s, says %s", s.zone.Value, s.subnet.Value, zone.Value, zone.place()), "change the zone and the subnet together")
	case s.zone.Value == "" && zone.Value != "":
		s.zone, s.zone.Value = s.subnet, zone.Value
	}
	return s
}

// compare reports each way in which a site differs from another. A different subnet goes without saying in a different zone.
func (c *agreement) compare(mine, other site, whose string) {
	differ := func(mine, other Claim) bool {
		if mine.contradicts(other) {
			c.fail(mine, contrast(mine, whose, other), agree)
		}
		return mine.contradicts(other)
	}
	differ(mine.size, other.size)
	if !differ(mine.zone, other.zone) {
		differ(mine.subnet, other.subnet)
	}
}

func contrast(mine Claim, whose string, other Claim) string {
	return fmt.Sprintf("is %s, but %s %s, at %s", mine.Value, whose, other.Value, other.place())
}

// checkSet finds the masters that an active ControlPlaneMachineSet would replace as soon as the cluster is up.
func (c *agreement) checkSet(set *document.Object, masters []site) {
	if replicas := ClaimAt(set, "spec.replicas"); replicas.contradicts(Claim{Value: strconv.Itoa(len(masters))}) {
		c.fail(replicas, fmt.Sprintf("is %s, but there are Machines for %d masters", replicas.Value, len(masters)), agree)
	}
	template := c.read(c.Spec, set, templateSpec)
	list := masterTemplate + ".failureDomains." + c.Domains
	domains := make([]site, set.Len(list))
	for i := range domains {
		domains[i] = c.read(c.Domain, set, document.Index(list, i))
	}
	counts := make([]int, len(domains))
	for _, master := range masters {
		want := template
		i := domainOf(master, domains)
		if i >= 0 {
			counts[i]++
			want.zone, want.subnet = cmp.Or(domains[i].zone, want.zone), cmp.Or(domains[i].subnet, want.subnet)
		} else if len(domains) > 0 {
			c.fail(master.zone, fmt.Sprintf("is %s, which is not among the failure domains at %s", master.zone.Value, set.Locate(list)), agree)
			want.zone, want.subnet, counts = Claim{}, Claim{}, make([]int, len(domains))
		}
		c.compare(master, want, "the ControlPlaneMachineSet would replace this master by one with")
	}
	if len(domains) > 0 && c.findings.Err() == nil && slices.Max(counts)-slices.Min(counts) > 1 {
		crowded, spare := domains[slices.Index(counts, slices.Max(counts))], domains[slices.Index(counts, slices.Min(counts))]
		master := masters[slices.IndexFunc(masters, func(master site) bool { return !master.zone.contradicts(crowded.zone) })]
		c.fail(cmp.Or(spare.zone, Claim{Object: set, Field: list}),
			fmt.Sprintf("has %d masters while %s has %d, as at %s, so the cluster would move one", slices.Min(counts), crowded.zone.Value, slices.Max(counts), cmp.Or(master.zone, crowded.zone).place()),
			"spread the masters evenly, or remove this failure domain")
	}
}

// checkTemplate finds a master that departs from the set's template in anything else. The
// operator overlooks a few fields, which differ by release, so this is only a warning.
func (c *agreement) checkTemplate(set *document.Object, masters document.Set) {
	if c.findings.Err() != nil {
		return
	}
	placing := slices.Concat(c.Spec.Zone, c.Spec.Subnet)
	for _, master := range masters {
		changes := merge.Diff(merge.At(set.Node, strings.Split(templateSpec, ".")...), merge.At(master.Node, strings.Split(providerSpec, ".")...))
		for _, change := range changes {
			if !slices.ContainsFunc(placing, func(field string) bool { return strings.HasPrefix(field, change.Field) }) {
				c.warn(Claim{Object: master, Field: providerSpec + "." + change.Field},
					fmt.Sprintf("differs from the ControlPlaneMachineSet's at %s, so the cluster may replace this master", set.Locate(templateSpec+"."+change.Field)), agree)
			}
		}
	}
}

// domainOf returns the failure domain that suits a master best, or -1 if none is in its zone.
func domainOf(master site, domains []site) int {
	inZone := func(domain site) bool { return !master.zone.contradicts(domain.zone) }
	if i := slices.IndexFunc(domains, func(domain site) bool { return inZone(domain) && !master.subnet.contradicts(domain.subnet) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(domains, inZone)
}

func (c *agreement) fail(at Claim, problem, fix string) {
	c.findings = append(c.findings, at.Object.Error(at.Field, problem, fix))
}

func (c *agreement) warn(at Claim, problem, fix string) {
	c.findings = append(c.findings, at.Object.Warning(at.Field, problem, fix))
}
