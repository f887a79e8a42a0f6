package document

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const machineConfig = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: motd
  labels:
    example.com: short
    example.com/role: worker
spec:
  files:
  - path: /etc/a
    mode: 0644
  - path: 7
    mode: SECRET
  - mode: 1.5
  Fips: yes
  created: SECRET
  args: {a: b}
`

func TestDecodeReportsEveryMisfitAtItsField(t *testing.T) {
	var into struct {
		Spec struct {
			Files []struct {
				Path string `json:"path"`
				Mode *int   `json:"mode"`
			} `json:"files"`
			Created time.Time `json:"created"`
			Args    []string  `json:"args"`
		} `json:"spec"`
	}
	want := []string{
		"f.yaml:12:5: spec.files[1].path: is a number, not text; put it in quotes",
		"f.yaml:13:5: spec.files[1].mode: is text; make it a whole number",
		"f.yaml:14:5: spec.files[2].mode: is a fraction or out of range; use a whole number that the field allows",
		"f.yaml:16:3: spec.created: is not in the format that this field takes; correct the value",
		"f.yaml:17:3: spec.args: is a mapping; make it a list",
	}
	if diff := cmp.Diff(want, strings.Split(parseOne(t, machineConfig).Decode(&into).Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeIsCaseSensitive(t *testing.T) {
	var into struct {
		Kind string `json:"kind"`
		Spec struct {
			FIPS bool `json:"fips"`
		} `json:"spec"`
	}
	if findings := parseOne(t, machineConfig).Decode(&into); len(findings) > 0 || into.Kind != "MachineConfig" || into.Spec.FIPS {
		t.Errorf("got %+v and %v", into, findings)
	}
}

func TestLocate(t *testing.T) {
	object := parseOne(t, machineConfig)
	for field, want := range map[string]string{
		"":                                  "f.yaml:1:1",
		"status":                            "f.yaml:1:1",
		"spec.files[0].mode":                "f.yaml:11:5",
		"spec.files[1].contents.source":     "f.yaml:12:5",
		"spec.files[9].mode":                "f.yaml:9:3",
		"spec.filesystems":                  "f.yaml:8:1",
		"metadata.labels.example.com/role":  "f.yaml:7:5",
		"metadata.labels[example.com/role]": "f.yaml:7:5",
		"metadata.labels.example.com":       "f.yaml:6:5",
	} {
		if got := object.Locate(field).String(); got != want {
			t.Errorf("%q: got %s, want %s", field, got, want)
		}
	}
}

func TestSet(t *testing.T) {
	elsewhere := strings.Replace(header, "name: a", "name: a, namespace: b", 1)
	first, _ := Parse("one.yaml", []byte(machineConfig+"---\n"+header+"---\n"+elsewhere))
	second, _ := Parse("two.yaml", []byte(elsewhere))
	set := slices.Concat(first, second)

	if set.Find("machineconfiguration.openshift.io", "MachineConfig", "motd") != set[0] || set.Find("", "MachineConfig", "motd") != nil {
		t.Error("Find does not go by group, kind and name")
	}
	if got := len(set.OfKind("", "ConfigMap")); got != 3 {
		t.Errorf("got %d ConfigMaps", got)
	}
	want := "two.yaml:3:12: metadata.name: ConfigMap b/a is also defined at one.yaml:23:1; rename or remove one of the two"
	if got := set.Duplicates().Error(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"name", "replicas", "serviceNetwork", "serviceCIDR"}
	for misspelt, want := range map[string]string{
		"anme": "name", "replica": "replicas", "service_networks": "serviceNetwork", "size": "", "": "",
	} {
		if got, _ := Nearest(misspelt, names); got != want {
			t.Errorf("%q: got %q, want %q", misspelt, got, want)
		}
	}
}

func TestDecodeStopsAtTheLimitOnFindings(t *testing.T) {
	var into struct {
		Items []string `json:"items"`
	}
	object := parseOne(t, header+"items:\n"+strings.Repeat("- 1\n", MaxFindings+1))
	if got := len(object.Decode(&into)); got != MaxFindings {
		t.Errorf("got %d findings", got)
	}
}

func TestCarriageReturnsCountAsLines(t *testing.T) {
	_, findings := Parse("f.yaml", []byte(strings.Repeat("-\r", MaxSeparators+1)))
	if !strings.Contains(findings.Error(), "million lines") {
		t.Errorf("got %v", findings)
	}
}

func TestParseStopsAtTheLimitOnFindings(t *testing.T) {
	for _, line := range []string{"a: 1\n", "- .nan\n", "--- 1\n"} {
		if _, findings := Parse("f.yaml", []byte(strings.Repeat(line, 2*MaxFindings))); len(findings) != MaxFindings {
			t.Errorf("%q: got %d findings", line, len(findings))
		}
	}
}
