package schema

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/coreos/ignition/v2/config/doc"
	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// ignitionNotes say where a MachineConfig differs from what Ignition's own reference describes.
var ignitionNotes = map[string]string{
	"ignition.version":              "A MachineConfig may use any spec from 3.0.0 to 3.5.0, or 2.2.0 without networkd.",
	"kernelArguments":               "Prefer the MachineConfig's own spec.kernelArguments, which can change after installation.",
	"passwd.groups":                 firstBootOnly,
	"passwd.users":                  "After installation, only the SSH keys and the password hash of the user core can change.",
	"storage.directories":           firstBootOnly,
	"storage.disks":                 firstBootOnly,
	"storage.files.append":          "A MachineConfig cannot append; give the whole file in contents.",
	"storage.files.contents.source": "A MachineConfig takes data: URLs only.",
	"storage.files.mode":            "In YAML, write 0644 or 420: without its leading zero, 644 is decimal. A MachineConfig allows no more than 0777.",
	"storage.files.overwrite":       "In a MachineConfig the default is true.",
	"storage.filesystems":           firstBootOnly,
	"storage.links":                 firstBootOnly,
	"storage.luks":                  firstBootOnly,
	"storage.raid":                  firstBootOnly,
}

const firstBootOnly = "Applied at a machine's first boot, and cannot change afterwards."

// ignitionSchema documents spec.config and checks the types of its values,
// but prunes nothing at any depth, so that the controller sees what was written.
func ignitionSchema() *Schema {
	s := FromType(reflect.TypeFor[types.Config]())
	// Spec 2 has a boolean here, and spec 3 a list.
	Edit(s, []string{"storage", "files", "append"}, func(s *Schema) { *s = *anything() })
	EditAll(s, func(s *Schema) {
		s.Nullable = true
		if s.Type == "object" {
			s.XPreserveUnknownFields = new(true)
		}
	})
	s.Nullable = false
	s.Description = "config is an Ignition config: the files, systemd units, SSH keys and storage that the pool's machines get."
	describeIgnition(s)
	return s
}

// referenceEntry matches one item of the nested Markdown list that Ignition's library writes.
var referenceEntry = regexp.MustCompile(`(?m)^( *)\* \*\*_?(\w+?)_?\*\* \(.*?\): (.*)$`)

func describeIgnition(s *Schema) {
	var reference strings.Builder
	version := doc.VariantVersions{doc.IGNITION_VARIANT: types.MaxVersion}
	must(mustGet(doc.IgnitionComponents()).Generate(version, types.Config{}, nil, &reference))

	var path []string
	for _, entry := range referenceEntry.FindAllStringSubmatch(reference.String(), -1) {
		depth, name, text := len(entry[1])/2, entry[2], entry[3]
		path = append(path[:depth], name)
		Edit(s, path, func(s *Schema) {
			s.Description = strings.TrimSpace(text + "\n\n" + ignitionNotes[strings.Join(path, ".")])
		})
	}
}
