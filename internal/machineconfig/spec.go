package machineconfig

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/coreos/go-semver/semver"
	v3_0 "github.com/coreos/ignition/v2/config/v3_0/types"
	v3_1 "github.com/coreos/ignition/v2/config/v3_1/types"
	v3_2 "github.com/coreos/ignition/v2/config/v3_2/types"
	v3_3 "github.com/coreos/ignition/v2/config/v3_3/types"
	v3_4 "github.com/coreos/ignition/v2/config/v3_4/types"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/coreos/ignition/v2/config/validate"
	"github.com/coreos/vcontext/report"

	"slipway/internal/schema"
)

// spec is one version of Ignition's format.
type spec struct {
	version semver.Version
	goType  reflect.Type
	schema  func() *schema.Schema
}

// specs are the versions of spec 3, oldest first. Each only adds fields to the
// one before, so the same JSON means the same in all that can hold it.
var specs = []spec{
	newSpec[v3_0.Config](v3_0.MaxVersion),
	newSpec[v3_1.Config](v3_1.MaxVersion),
	newSpec[v3_2.Config](v3_2.MaxVersion),
	newSpec[v3_3.Config](v3_3.MaxVersion),
	newSpec[v3_4.Config](v3_4.MaxVersion),
	newSpec[types.Config](types.MaxVersion),
}

func newSpec[T any](version semver.Version) spec {
	goType := reflect.TypeFor[T]()
	return spec{version, goType, sync.OnceValue(func() *schema.Schema { return schema.FromType(goType) })}
}

func findSpec(version string) (spec, bool) {
	for _, s := range specs {
		if s.version.String() == version {
			return s, true
		}
	}
	return spec{}, false
}

// check reads a JSON tree as this spec does, and returns what Ignition's own checks say of it.
func (s spec) check(tree map[string]any) (report.Report, error) {
	target := reflect.New(s.goType)
	if err := json.Unmarshal(marshal(tree), target.Interface()); err != nil {
		return report.Report{}, err
	}
	return validate.ValidateWithContext(target.Elem().Interface(), nil), nil
}

// Encode writes a config in a spec version from 3.1 to 3.5. It fails when that
// version cannot hold all of the config.
func Encode(config types.Config, version semver.Version) ([]byte, error) {
	target, known := findSpec(version.String())
	if !known || target.version == v3_0.MaxVersion {
		return nil, fmt.Errorf("Ignition spec %s cannot be written; ask for one from 3.1.0 to %s", version, types.MaxVersion)
	}
	config.Ignition.Version = version.String()
	tree := compact(config)
	var lost []string
	for _, field := range schema.UnknownFields(target.schema(), tree, "", nil) {
		lost = append(lost, field.Path())
	}
	faults, err := target.check(tree)
	if err != nil {
		return nil, err
	}
	for _, entry := range faults.Entries {
		if entry.Kind.IsFatal() {
			lost = append(lost, fieldPath("", entry))
		}
	}
	if len(lost) > 0 {
		return nil, fmt.Errorf("Ignition spec %s cannot hold %s; ask for %s", version, strings.Join(lost, ", "), types.MaxVersion)
	}
	return marshal(tree), nil
}
