package cloud

import (
	"slipway/internal/document"
)

const machineAPIGroup = "machine.openshift.io"

// Speaker is a platform whose objects place machines.
type Speaker interface{ Vocabulary() Vocabulary }

// Vocabulary says where one cloud's objects put a machine.
type Vocabulary struct {
	// InfraKind is Cluster API's kind of machine, and Infra has its fields.
	InfraKind string
	Infra     Fields
	// SpecKind is the kind of the Machine API's provider spec, and Spec has the fields within it.
	SpecKind string
	Spec     Fields
	// Domains is the key under a ControlPlaneMachineSet's failureDomains, and Domain has the fields of an item.
	Domains string
	Domain  Fields
	// SubnetZones finds the zone of each subnet by its name or ID. It is nil where subnets span zones.
	SubnetZones func(documents document.Set) map[string]Claim
}

// Fields are paths, such as placement.availabilityZone. Where there are several, the first that is set counts.
type Fields struct{ Zone, Subnet, Type, DiskSize []string }

// Claim is a value, and the place that states it. It is zero for what is left unsaid.
type Claim struct {
	Value  string
	Object *document.Object
	Field  string
}

// ClaimAt reads the first of the fields that an object sets.
func ClaimAt(object *document.Object, fields ...string) Claim {
	for _, field := range fields {
		if value := object.Text(field); value != "" {
			return Claim{value, object, field}
		}
	}
	return Claim{}
}

func (c Claim) place() string { return c.Object.Locate(c.Field).String() }

// contradicts is false where either is unsaid.
func (c Claim) contradicts(other Claim) bool {
	return c.Value != "" && other.Value != "" && c.Value != other.Value
}

// site is where one object puts a machine, and how large it makes it.
type site struct{ zone, subnet, size, disk Claim }

func (f Fields) read(object *document.Object, under string) site {
	at := func(fields []string) Claim {
		paths := make([]string, len(fields))
		for i, field := range fields {
			paths[i] = document.Child(under, field)
		}
		return ClaimAt(object, paths...)
	}
	return site{zone: at(f.Zone), subnet: at(f.Subnet), size: at(f.Type), disk: at(f.DiskSize)}
}

const providerSpec = "spec.providerSpec.value"

// masters lists the Machine API's masters on this cloud.
func (v Vocabulary) masters(documents document.Set) document.Set {
	var masters document.Set
	for _, machine := range documents.OfKind(machineAPIGroup, "Machine") {
		if machine.Text(providerSpec+".kind") == v.SpecKind && machine.Text("metadata.labels."+roleLabel) == "master" {
			masters = append(masters, machine)
		}
	}
	return masters
}
