package cloud

import (
	"encoding/json"
	"errors"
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

// ReadSpec decodes an object's spec. Each field of the spec that S lacks is a finding, since nothing would act on it.
func ReadSpec[S any](object *document.Object) (S, *Reading) {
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

// ReadClusterAPI has a cloud take and check its one cluster object and then its machines, by name. It returns
// their findings, and those of Cluster API's own Cluster and Machines, which only point to the cloud's.
func ReadClusterAPI[C, M any](
	documents document.Set, clusterKind string, cluster func(C, *Reading), machineKind string, machine func(spec M, bootstrap bool, r *Reading),
) (findings diag.List) {
	for i, object := range documents.OfKind(InfraGroup, clusterKind) {
		spec, reading := ReadSpec[C](object)
		if reading.Require(i == 0, "kind", "is a second "+clusterKind, "keep only one"); i == 0 {
			cluster(spec, reading)
		}
		findings = append(findings, reading.Findings...)
	}
	byName := func(a, b *document.Object) int { return strings.Compare(a.Name, b.Name) }
	for _, object := range slices.SortedFunc(slices.Values(documents.OfKind(InfraGroup, machineKind)), byName) {
		spec, reading := ReadSpec[M](object)
		machine(spec, strings.HasSuffix(object.Name, "-"+Bootstrap), reading)
		findings = append(findings, reading.Findings...)
	}
	return append(findings, checkPointers(documents)...)
}

func checkPointers(documents document.Set) (findings diag.List) {
	group, _, _ := strings.Cut(clusterAPIVersion, "/")
	for _, object := range documents.OfKind(group, "Cluster") {
		_, reading := ReadSpec[struct {
			clusterSpec
			// openshift-install writes this, empty.
			Endpoint json.RawMessage `json:"controlPlaneEndpoint"`
		}](object)
		reading.OneOf("spec.clusterNetwork.apiServerPort", "", "6443")
		reading.Require(object.Text("spec.controlPlaneEndpoint.host") == "", "spec.controlPlaneEndpoint", "is not acted on, since the cluster's domain gives the API's address", "remove it")
		findings = append(findings, reading.Findings...)
	}
	for _, object := range documents.OfKind(group, "Machine") {
		_, reading := ReadSpec[hostSpec](object)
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
