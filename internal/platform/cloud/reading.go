package cloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/netip"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// Reading gathers what is wrong with one Cluster API object.
type Reading struct {
	Object   *document.Object
	Findings diag.List
}

// readSpec decodes an object's spec. Each field of the spec that S lacks is a finding, since nothing would act on it.
func readSpec[S any](object *document.Object) (S, *Reading) {
	var whole struct {
		Spec S `json:"spec"`
	}
	reading := &Reading{Object: object, Findings: object.Decode(&whole)}
	var parts struct {
		Spec json.RawMessage `json:"spec"`
	}
	_ = json.Unmarshal(object.JSON, &parts) // An Object's JSON is a mapping, and anything fits the field.
	unknown, _ := kjson.UnmarshalStrict(parts.Spec, new(S), kjson.DisallowUnknownFields)
	for _, err := range unknown {
		if field, ok := errors.AsType[kjson.FieldError](err); ok {
			reading.Fail("spec."+field.FieldPath(), "is not a field that Slipway acts on", "remove it, or correct its name")
		}
	}
	return whole.Spec, reading
}

// Specs is the infrastructure that the documents describe.
type Specs[C, M any] struct {
	// Cluster is nil if the user removed it.
	Cluster *C
	// Machines are sorted by name.
	Machines []M
}

// ReadClusterAPI has a cloud check its one cluster object, and then take and check its machines. It returns
// their findings, and those of Cluster API's own Cluster and Machines, which only point to the cloud's.
func ReadClusterAPI[C, S, M any](
	documents document.Set, clusterKind string, check func(*Reading, C), machineKind string, take func(*Reading, S, *C) M,
) (specs Specs[C, M], findings diag.List) {
	for i, object := range documents.OfKind(InfraGroup, clusterKind) {
		spec, reading := readSpec[C](object)
		if reading.Require(i == 0, "kind", "is a second "+clusterKind, "keep only one"); i == 0 {
			specs.Cluster = &spec
			reading.noEndpoint()
			check(reading, spec)
		}
		findings = append(findings, reading.Findings...)
	}
	byName := func(a, b *document.Object) int { return strings.Compare(a.Name, b.Name) }
	for _, object := range slices.SortedFunc(slices.Values(documents.OfKind(InfraGroup, machineKind)), byName) {
		spec, reading := readSpec[S](object)
		specs.Machines = append(specs.Machines, take(reading, spec, specs.Cluster))
		findings = append(findings, reading.Findings...)
	}
	return specs, append(findings, checkPointers(documents)...)
}

// IsBootstrap reports whether the object is the bootstrap machine's.
func (r *Reading) IsBootstrap() bool { return strings.HasSuffix(r.Object.Name, "-"+Bootstrap) }

func checkPointers(documents document.Set) (findings diag.List) {
	group, _, _ := strings.Cut(clusterAPIVersion, "/")
	for _, object := range documents.OfKind(group, "Cluster") {
		_, reading := readSpec[struct {
			clusterSpec
			// openshift-install writes this, empty.
			Endpoint json.RawMessage `json:"controlPlaneEndpoint"`
		}](object)
		reading.OneOf("spec.clusterNetwork.apiServerPort", "", "6443")
		reading.noEndpoint()
		findings = append(findings, reading.Findings...)
	}
	for _, object := range documents.OfKind(group, "Machine") {
		_, reading := readSpec[hostSpec](object)
		reading.OneOf("spec.infrastructureRef.name", object.Name)
		findings = append(findings, reading.Findings...)
	}
	return findings
}

// Fail adds a finding, unless the field has one.
func (r *Reading) Fail(field, problem, fix string) {
	if !slices.ContainsFunc(r.Findings, func(finding diag.Finding) bool { return finding.Field == field }) {
		r.Findings = append(r.Findings, r.Object.Error(field, problem, fix))
	}
}

// Require adds a finding unless a condition holds.
func (r *Reading) Require(holds bool, field, problem, fix string) {
	if !holds {
		r.Fail(field, problem, fix)
	}
}

// OneOf adds a finding unless a field has one of the values. Among them, "" allows it to be left out.
func (r *Reading) OneOf(field string, values ...string) {
	named := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	r.Require(slices.Contains(values, r.Object.Text(field)), field, "is not a value that Slipway acts on", "make it "+strings.Join(named, " or "))
}

// Present adds a finding for each of the fields under a path that is not set.
func (r *Reading) Present(under string, fields ...string) {
	for _, field := range fields {
		r.Require(r.Object.Text(under+"."+field) != "", under+"."+field, "is missing", "set it")
	}
}

// Range reads a field that must be an IPv4 range.
func (r *Reading) Range(field string) netip.Prefix {
	prefix, _ := netip.ParsePrefix(r.Object.Text(field)) // What cannot be parsed is not IPv4.
	r.Require(prefix.Addr().Is4() && prefix == prefix.Masked(), field, "is not an IPv4 range", "write it as 10.0.0.0/16")
	return prefix
}

// noEndpoint lets pass the empty one that openshift-install writes.
func (r *Reading) noEndpoint() {
	const field = "spec.controlPlaneEndpoint"
	r.Require(r.Object.Text(field+".host") == "" && cmp.Or(r.Object.Text(field+".port"), "0") == "0",
		field, "is not acted on, since the cluster's domain gives the API's address", "remove it")
}
