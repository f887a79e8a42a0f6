package installconfig

import (
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

func TestDefaults(t *testing.T) {
	for _, test := range []struct {
		text           string
		workers        int
		architecture   Architecture
		plugin, subnet string
	}{
		{file(), 3, AMD64, OVNKubernetes, "10.0.0.0/16"},
		{file("controlPlane: {architecture: s390x}", "compute: [{replicas: 0}]"), 0, S390X, OVNKubernetes, "10.0.0.0/16"},
		{file(local, "pullSecret:"), 2, ARM64, Routed, "10.213.0.0/22"},
	} {
		c := mustLoad(t, test.text, Options{HostArchitecture: ARM64})
		got := []any{c.Masters(), c.Workers(), c.Compute[0].Architecture, c.Networking.NetworkType, c.Networking.MachineNetwork[0].CIDR.String()}
		if diff := cmp.Diff([]any{3, test.workers, test.architecture, test.plugin, test.subnet}, got); diff != "" {
			t.Errorf("%s%s", test.text, diff)
		}
	}
}

const clean = `apiVersion: v1
baseDomain: example.com
metadata:
  name: "no"
controlPlane:
  replicas: 1
  hyperthreading: Disabled
compute:
- name: worker
  replicas: 10
networking:
  networkType: OVNKubernetes
  machineNetwork: [{cidr: 10.1.0.0/16}]
  serviceNetwork: [172.31.0.0/16]
  clusterNetwork: [{cidr: 10.132.0.0/14, hostPrefix: 24}]
platform:
  none: {}
proxy:
  httpProxy: http://proxy.example.com:3128
  noProxy: .example.com,10.9.0.0/16
capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress]}
fips: true
pullSecret: '` + pullSecret + `'
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	meaning := func(text string) string { return string(must(yaml.Marshal(mustLoad(t, text, options)))) }
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"CRLF and BOM":     "\ufeff" + replace("\n", "\r\n"),
		"JSON":             string(must(yaml.YAMLToJSON([]byte(clean)))),
		"document markers": "---\n" + clean + "---\n",
		"key case":         replace("baseDomain", "BASEDOMAIN", "cidr", "CIDR", "none:", "None:"),
		"value case":       replace("Disabled", "disabled", "OVNKubernetes", "ovnkubernetes", "None", "none", "Ingress", "ingress", "worker", "Worker"),
		"quoted values":    replace("10\n", "'10'\n", "true", `"true"`),
		"old booleans":     replace(`"no"`, "no", "true", "yes"),
		"bare platform":    replace("none: {}", "none:"),
		"empty sections":   replace("none: {}", "none: {}\n  aws:") + "sshKey:\nimageDigestSources:\nbootstrapInPlace:\n",
		"spaced noProxy":   replace(".example.com,10.9.0.0/16", ".Example.com, 10.9.0.0/16,"),
		"unquoted secret":  replace("'", ""),
		"block secret":     replace("pullSecret: '", "pullSecret: |\n  ", "'", ""),
		"anchors":          replace("controlPlane:", "controlPlane: &pool", "- name: worker", "- <<: *pool\n  hyperthreading: Enabled"),
		"deprecated": replace("apiVersion: v1", "apiVersion: v1beta4", "networkType", "type", "clusterNetwork", "clusterNetworks",
			"machineNetwork: [{cidr: 10.1.0.0/16}]", "machineCIDR: 10.1.0.0/16", "hostPrefix: 24", "hostSubnetLength: 8",
			"serviceNetwork: [172.31.0.0/16]", "serviceCIDR: 172.31.0.0/16"),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(meaning(clean), meaning(text)); diff != "" || text == clean {
				t.Errorf("-clean +variant:\n%s", diff)
			}
		})
	}
}

func TestAllFindingsComeAtOnceWithPositions(t *testing.T) {
	_, findings := Load([]byte(`apiVersion: v1
baseDomian: example.com
metadata:
  name: Demo
compute:
- replica: 2
  hyperthreading: Maybe
networking:
  serviceCIDR: 10.0.1.0/24
  pullSecret: '{}'
platform:
  none: {}
`), options)
	want := []string{
		"install-config.yaml:2:1: baseDomian: is not a known field; did you mean baseDomain?",
		"install-config.yaml:4:3: metadata.name: is not a DNS name; use lower-case letters, digits and hyphens, " +
			"with dots between parts of up to 63 that start and end with a letter or digit",
		"install-config.yaml:6:3: compute[0].replica: is not a known field; did you mean replicas?",
		"install-config.yaml:7:3: compute[0].hyperthreading: is not a known value; use Enabled or Disabled",
		"install-config.yaml:9:3: networking.serviceCIDR: 10.0.1.0/24 overlaps the machine network 10.0.0.0/16; choose a range that no other network uses",
		"install-config.yaml:10:3: networking.pullSecret: is not a known field; move it to the top level, without indentation",
	}
	if diff := cmp.Diff(want, strings.Split(findings.Err().Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestUnknownFieldsCanBeWarnings(t *testing.T) {
	opts := Options{AllowUnknownFields: true}
	if config, findings := Load([]byte(file("colour: red")), opts); config == nil || len(findings.Only(diag.Warning)) != 1 {
		t.Errorf("got %v", findings)
	}
	if _, findings := Load([]byte(file("baseDomain:", "baseDomian: example.com")), opts); findings.Err() == nil {
		t.Error("a misspelt field stood in for a required one")
	}
}

func TestHelpers(t *testing.T) {
	c := mustLoad(t, file("baseDomain: example.com.", block("sshKey", sshKey()+" a\n\n# old\n"+sshKey()+" b"),
		"imageContentSources: [{source: quay.io/a, mirrors: ['m.example.com:5000/a']}]"), options)
	got := []any{c.Domain(), c.SSHKeys(), c.Platform.Name(), c.Mirrors()[0].Source, c.Locate("metadata.labels.a").String(), c.Locate("fips").String()}
	want := []any{"demo.example.com", []string{sshKey() + " a", sshKey() + " b"}, PlatformNone, "quay.io/a", FileName + ":4:1", FileName}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEmbeddedHasNoCredentialsAndNoFieldsOfOurs(t *testing.T) {
	const proxy = "proxy: {httpsProxy: 'http://user:SECRET@proxy.example.com:3128'}"
	for _, text := range []string{
		file(proxy, "platform: {local: {isolated: false}}", "controlPlane: {schedulable: true}"),
		file(proxy, twoMasters),
	} {
		config := mustLoad(t, text, Options{Version: release.V422})
		embedded := string(must(config.Embedded()))
		for _, banned := range []string{"SECRET", "auths", "local", "schedulable"} {
			if strings.Contains(embedded, banned) {
				t.Errorf("%q is in:\n%s", banned, embedded)
			}
		}
		for _, wanted := range []string{"platform:\n  none: {}\n", "httpsProxy: http://proxy.example.com:3128\n", `pullSecret: ""`} {
			if !strings.Contains(embedded, wanted) {
				t.Errorf("%q is not in:\n%s", wanted, embedded)
			}
		}
		if config.PullSecret != pullSecret || !strings.Contains(config.Proxy.HTTPSProxy, "SECRET") {
			t.Error("Embedded changed the config")
		}
	}
}

func TestCheckNetworkingOnEditedRanges(t *testing.T) {
	config := mustLoad(t, file(local), options)
	edited := config.Networking
	edited.ServiceNetwork = []netip.Prefix{netip.MustParsePrefix("10.213.0.0/24")}
	if findings := config.CheckNetworking(edited); len(findings) != 1 || findings[0].Field != "serviceNetwork[0]" {
		t.Errorf("got %v", findings)
	}
	edited.ServiceNetwork = nil
	if findings := config.CheckNetworking(edited); len(findings) != 1 || findings[0].Field != "serviceNetwork" {
		t.Errorf("got %v", findings)
	}
}

// arbitrary draws flow-style YAML that mostly has the shape of a type.
func arbitrary(t *rapid.T, of reflect.Type) string {
	var parts []string
	switch kind := of.Kind(); {
	case rapid.IntRange(0, 15).Draw(t, "misshapen") == 15:
		return rapid.SampledFrom([]string{"~", "[]", "{}", "[~]", "SECRET", "{a: [b]}"}).Draw(t, "shape")
	case of == reflect.TypeFor[netip.Prefix]():
		return rapid.SampledFrom([]string{"10.0.0.0/8", "10.8.0.0/14", "172.16.0.0/20", "10.1.1.1/32", "'fd00::/48'", "'::/0'"}).Draw(t, "range")
	case kind == reflect.Pointer:
		return arbitrary(t, of.Elem())
	case kind == reflect.Slice:
		for range rapid.IntRange(0, 2).Draw(t, "items") {
			parts = append(parts, arbitrary(t, of.Elem()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case kind == reflect.Struct:
		for name, field := range fields(of) {
			if rapid.IntRange(0, 2).Draw(t, name) == 2 {
				parts = append(parts, name+": "+arbitrary(t, field.Type))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return rapid.SampledFrom([]string{"1", "2", "-1", "23", "64", "999", "true", "SECRET", "''"}).Draw(t, "scalar")
	}
}

func TestAnyFileIsRefusedOrSurvivesARoundTrip(t *testing.T) {
	sections := fieldNames(reflect.TypeFor[Config]())
	testutil.Property(t, 3000, func(t *rapid.T) {
		entries := []string{rapid.SampledFrom([]string{local, "platform: {external: {}}"}).Draw(t, "platform")}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Concat([]string{"networking"}, sections)), 1, 2).Draw(t, "sections") {
			entries = append(entries, name+": "+arbitrary(t, fieldByName(reflect.ValueOf(Config{}), name).Type()))
		}
		config, findings := Load([]byte(file(entries...)), options)
		if (config == nil) != (findings.Err() != nil) || strings.Contains(findings.Error(), "SECRET") {
			t.Fatalf("got %v and %v", config, findings)
		}
		if config == nil {
			return
		}
		written := must(yaml.Marshal(config))
		if again, findings := Load(written, options); again == nil || string(must(yaml.Marshal(again))) != string(written) {
			t.Fatalf("%s\nreads back differently: %v", written, findings)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if config, findings := Load([]byte(clean), options); config == nil {
			b.Fatal(findings)
		}
	}
}

func TestTheClustersCopyMustFitItsConfigMap(t *testing.T) {
	for aliases, fits := range map[string]bool{"b: *a": true, "b: *a, c: *a": false} {
		text := file("metadata: {name: demo, labels: {a: &a " + strings.Repeat("a", MaxSize/3) + ", " + aliases + "}}")
		if _, err := mustLoad(t, text, options).Embedded(); (err == nil) != fits {
			t.Errorf("with %s: got %v", aliases, err)
		}
	}
}

func TestErrorsAreCutShortButNeverHiddenByWarnings(t *testing.T) {
	var unknown []string
	for i := range 2 * maxErrors {
		unknown = append(unknown, fmt.Sprintf("extra%d: a", i))
	}
	_, findings := Load([]byte(file(unknown...)), options)
	if len(findings) != maxErrors+1 || !strings.Contains(findings.Error(), "has more errors than these 100") {
		t.Errorf("got %d findings", len(findings))
	}
	_, findings = Load([]byte(file(append(unknown, "baseDomain:")...)), Options{AllowUnknownFields: true})
	if got := findings.Only(diag.Error); len(got) != 1 || got[0].Field != "baseDomain" {
		t.Errorf("got %v", got)
	}
}
