package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"slipway/internal/diag"
	"slipway/internal/document"
)

const (
	masterTemplate = "spec.template.machines_v1beta1_machine_openshift_io"
	agree          = "make the two agree, or set it for the whole pool in install-config.yaml"
)

// CheckAgreement finds where the documents, whoever wrote them, disagree about a machine. A master
// would then be made in one place and recorded in another, and the cluster would replace it.
func (v Vocabulary) CheckAgreement(documents document.Set) diag.List {
	c := agreement{Vocabulary: v}
	if v.SubnetZones != nil {
		c.subnetZones = v.SubnetZones(documents)
	}
	made := map[string]site{}
	for _, machine := range documents.OfKind(InfraGroup, v.InfraKind) {
		made[machine.Name] = c.read(v.Infra, machine, "")
	}
	var recorded []site
	for _, machine := range v.masters(documents) {
		site := c.read(v.Spec, machine, providerSpec)
		c.compare(site, made[machine.Name], machine.Name+" is made with")
		recorded = append(recorded, site)
	}
	for _, set := range documents.OfKind(machineAPIGroup, "MachineSet") {
		if spec := "spec.template." + providerSpec; set.Text(spec+".kind") == v.SpecKind {
			c.read(v.Spec, set, spec)
		}
	}
	set := documents.Find(machineAPIGroup, "ControlPlaneMachineSet", "cluster")
	if set != nil && set.Text("spec.state") == "Active" && len(recorded) > 0 {
		c.checkSet(set, recorded)
	}
	return c.findings
}

type agreement struct {
	Vocabulary
	subnetZones map[string]Claim
	findings    diag.List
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
			c.fail(mine, fmt.Sprintf("is %s, but %s %s, at %s", mine.Value, whose, other.Value, other.place()), agree)
		}
		return mine.contradicts(other)
	}
	differ(mine.size, other.size)
	if !differ(mine.zone, other.zone) {
		differ(mine.subnet, other.subnet)
	}
}

// checkSet finds the masters that an active ControlPlaneMachineSet would replace as soon as the cluster is up.
func (c *agreement) checkSet(set *document.Object, masters []site) {
	if replicas := ClaimAt(set, "spec.replicas"); replicas.contradicts(Claim{Value: strconv.Itoa(len(masters))}) {
		c.fail(replicas, fmt.Sprintf("is %s, but there are Machines for %d masters", replicas.Value, len(masters)), agree)
	}
	template := c.read(c.Spec, set, masterTemplate+"."+providerSpec)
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
	if len(domains) > 0 && len(c.findings) == 0 && slices.Max(counts)-slices.Min(counts) > 1 {
		crowded, spare := domains[slices.Index(counts, slices.Max(counts))], domains[slices.Index(counts, slices.Min(counts))]
		master := masters[slices.IndexFunc(masters, func(master site) bool { return !master.zone.contradicts(crowded.zone) })]
		c.fail(cmp.Or(spare.zone, Claim{Object: set, Field: list}),
			fmt.Sprintf("has %d masters while %s has %d, as at %s, so the cluster would move one", slices.Min(counts), crowded.zone.Value, slices.Max(counts), cmp.Or(master.zone, crowded.zone).place()),
			"spread the masters evenly, or remove this failure domain")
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
