package machineconfig_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/coreos/go-semver/semver"
	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"pgregory.net/rapid"

	"slipway/internal/machineconfig"
	"slipway/internal/testutil"
)

func mustRender(t *testing.T, pool string, manifests ...string) machineconfig.Config {
	t.Helper()
	rendered, findings := renderRole(pool, mustParse(t, manifests...))
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	return rendered
}

func TestRenderOperatingSystem(t *testing.T) {
	rendered := mustRender(t, "infra",
		manifest("00-infra", "infra", "kernelArguments: [c, a], kernelType: default, osImageURL: infra"),
		manifest("99-worker", "worker", "kernelArguments: [b], kernelType: realtime, extensions: [ipsec], osImageURL: worker"),
		manifest("10-worker", "worker", "kernelArguments: [a], fips: true, baseOSExtensionsContainerImage: extensions"),
		manifest("50-master", "master", "kernelArguments: [master]"))
	want := mcfgv1.MachineConfigSpec{
		KernelArguments: []string{"a", "b", "c", "a"}, KernelType: "realtime", FIPS: true, Extensions: []string{"ipsec"},
		OSImageURL: "infra", BaseOSExtensionsContainerImage: "extensions",
	}
	want.Config.Raw = []byte(`{"ignition":{"version":"3.5.0"}}`)
	if diff := cmp.Diff(want, rendered.Object.Spec); diff != "" {
		t.Error(diff)
	}
	if !regexp.MustCompile(`^rendered-infra-[0-9a-f]{32}$`).MatchString(rendered.Name()) {
		t.Errorf("name = %s", rendered.Name())
	}
}

func TestRenderedNameFollowsContentAlone(t *testing.T) {
	a, b := "{path: /a, contents: {source: 'data:,a'}}", "{path: /b, contents: {source: 'data:,b'}}"
	together := mustRender(t, "worker", manifest("x", "worker", files(a+","+b)))
	apart := mustRender(t, "worker", manifest("w", "worker", files(b)), manifest("z", "worker", files(a)))
	other := mustRender(t, "worker", manifest("x", "worker", files(a)))
	if together.Name() != apart.Name() || together.Name() == other.Name() {
		t.Errorf("together %s, apart %s, other %s", together.Name(), apart.Name(), other.Name())
	}
}

func TestCompressionBelongsToItsSource(t *testing.T) {
	base := manifest("a", "worker", files("{path: /a, contents: {compression: gzip, source: '"+gzipped([]byte("old"))+"'}}"))
	for override, want := range map[string]string{"{path: /a, contents: {source: 'data:,new'}}": "new", "{path: /a, mode: 384}": "old"} {
		rendered := mustRender(t, "worker", base, manifest("b", "worker", files(override)))
		if got, err := machineconfig.Contents(rendered.Ignition.Storage.Files[0]); string(got) != want {
			t.Errorf("after %s: got %q, %v; want %q", override, got, err, want)
		}
	}
}

func TestFindingsAfterMerging(t *testing.T) {
	file := func(path string) string { return files("{path: " + path + ", contents: {source: 'data:,a'}}") }
	hashed := files("{path: /a, contents: {source: 'data:,', verification: {hash: sha256-e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855}}}")
	for name, c := range map[string]struct {
		first, second string
		line          int
		want          string
	}{
		"shadowed":       {file("/a"), file("/a"), 5, "warning storage.files[0].path: has no effect: second replaces /a"},
		"file as parent": {file("/a"), file("/a/b/c"), 10, "error storage.files[0].path: is below /a, which first has in storage.files"},
		"link as parent": {file("/a/b"), ignition("3.5.0", "storage: {links: [{path: /a, target: /b}]}"), 5, "error storage.files[0].path: is below /a, which second has in storage.links"},
		"no source":      {file("/a"), files("{path: /b}"), 10, "error storage.files[0].overwrite: overwrite must be false"},
		"inherited hash": {hashed, file("/a"), 10, "error storage.files[0].contents.verification.hash: does not match the contents, once merged"},
		"compressed": {
			files("{path: /a, contents: {compression: gzip, source: '" + gzipped(nil) + "'}}"), file("/a"),
			10, "warning storage.files[0].contents: overrides a compressed file of first",
		},
		"kernel-devel": {"extensions: [kernel-devel]", "kernelType: realtime", 5, "error spec.extensions[0]: kernel-devel needs the default kernel"},
		"link for a unit": {
			ignition("3.5.0", "storage: {links: [{path: /etc/systemd/system/a.service, target: /dev/null}]}"),
			ignition("3.5.0", `systemd: {units: [{name: a.service, contents: "[Unit]"}]}`), 5, "error storage.links[0].path: path conflicts with systemd unit",
		},
		"unit twice": {
			file("/etc/systemd/system/a.service"), ignition("3.5.0", `systemd: {units: [{name: a.service, contents: "[Unit]"}]}`),
			5, "error storage.files[0].path: path conflicts with systemd unit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, findings := renderRole("worker", mustParse(t, manifest("first", "worker", c.first), manifest("second", "worker", c.second)))
			expect(t, findings, c.want)
			if findings[0].Line != c.line {
				t.Errorf("line = %d, want %d", findings[0].Line, c.line)
			}
		})
	}
	_, findings := renderRole("master", mustParse(t, manifest("a", "worker", "")))
	expect(t, findings, "error spec.machineConfigSelector: selects no MachineConfig")
}

// anyIgnition draws from few names, so that configs often meet.
func anyIgnition(t *rapid.T) types.Config {
	config := types.Config{Ignition: types.Ignition{Version: "3.5.0"}}
	names := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID)
	mode, flag := rapid.Ptr(rapid.IntRange(0, 0o777), true), rapid.Ptr(rapid.Bool(), true)
	for _, name := range names.Draw(t, "paths") {
		node, storage := types.Node{Path: "/" + name, Overwrite: new(true)}, &config.Storage
		switch rapid.IntRange(0, 2).Draw(t, "type") {
		case 0:
			contents := types.Resource{Source: new("data:," + rapid.StringMatching("[xy]").Draw(t, "text"))}
			storage.Files = append(storage.Files, types.File{Node: node, FileEmbedded1: types.FileEmbedded1{Mode: mode.Draw(t, "mode"), Contents: contents}})
		case 1:
			storage.Directories = append(storage.Directories, types.Directory{Node: node, DirectoryEmbedded1: types.DirectoryEmbedded1{Mode: mode.Draw(t, "mode")}})
		default:
			storage.Links = append(storage.Links, types.Link{Node: node, LinkEmbedded1: types.LinkEmbedded1{Target: new("/z")}})
		}
	}
	for _, name := range names.Draw(t, "units") {
		unit := types.Unit{Name: name + ".service", Enabled: flag.Draw(t, "enabled"), Mask: flag.Draw(t, "mask")}
		for _, dropin := range names.Draw(t, "drop-ins") {
			unit.Dropins = append(unit.Dropins, types.Dropin{Name: dropin + ".conf"})
		}
		config.Systemd.Units = append(config.Systemd.Units, unit)
	}
	config.Passwd.Users = []types.PasswdUser{{Name: "core"}}
	for _, key := range names.Draw(t, "keys") {
		config.Passwd.Users[0].SSHAuthorizedKeys = append(config.Passwd.Users[0].SSHAuthorizedKeys, types.SSHAuthorizedKey(key))
	}
	return config
}

func TestRenderAgreesWithIgnitionsMerge(t *testing.T) {
	byPath := cmpopts.SortSlices(func(a, b interface{ Key() string }) bool { return a.Key() < b.Key() })
	testutil.Property(t, 300, func(t *rapid.T) {
		var want types.Config
		var configs []machineconfig.Config
		for i, config := range rapid.SliceOfN(rapid.Custom(anyIgnition), 1, 9).Draw(t, "configs") {
			want = v3_5.Merge(want, config)
			configs = append(configs, machineconfig.New(fmt.Sprint(i), "worker", config))
		}
		slices.Reverse(configs)
		got, findings := renderRole("worker", configs)
		if diff := cmp.Diff(want, got.Ignition, byPath, cmpopts.EquateEmpty()); diff != "" || len(findings) > 0 {
			t.Fatal(diff, findings)
		}
	})
}

func TestEncodeRoundTrips(t *testing.T) {
	testutil.Property(t, 200, func(t *rapid.T) {
		config := anyIgnition(t)
		version := semver.Version{Major: 3, Minor: rapid.Int64Range(1, 5).Draw(t, "minor")}
		data, err := machineconfig.Encode(config, version)
		if err != nil || !regexp.MustCompile(`"version":"`+version.String()).Match(data) {
			t.Fatal(err, string(data))
		}
		theirs, _, err := v3_5.ParseCompatibleVersion(data)
		object := machineconfig.New("a", "worker", types.Config{}).Object
		object.Spec.Config.Raw = data
		ours, findings := machineconfig.FromObject(object)
		if diff := cmp.Diff(config, theirs, cmpopts.EquateEmpty()) + cmp.Diff(config, ours.Ignition); diff != "" || err != nil || findings.Err() != nil {
			t.Fatal(diff, err, findings)
		}
	})
}

func TestEncodeLosesNothing(t *testing.T) {
	arguments := types.Config{KernelArguments: types.KernelArguments{ShouldExist: []types.KernelArgument{"a"}}}
	var bucket types.Config
	bucket.Ignition.Config.Replace.Source = new("gs://bucket/config")
	for _, c := range []struct {
		config        types.Config
		version, want string
	}{
		{arguments, "3.3.0", "<nil>"},
		{arguments, "3.2.0", "Ignition spec 3.2.0 cannot hold kernelArguments; ask for 3.5.0"},
		{bucket, "3.2.0", "<nil>"},
		{bucket, "3.1.0", "Ignition spec 3.1.0 cannot hold ignition.config.replace.source; ask for 3.5.0"},
		{types.Config{}, "3.0.0", "Ignition spec 3.0.0 cannot be written; ask for one from 3.1.0 to 3.5.0"},
	} {
		if _, err := machineconfig.Encode(c.config, *semver.New(c.version)); fmt.Sprint(err) != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestInventoryHidesSecretsInKernelArguments(t *testing.T) {
	rendering, _ := machineconfig.RenderPool(machineconfig.Pool("worker"), mustParse(t, manifest("a", "worker",
		"kernelArguments: ['rd.iscsi.password=hunter2', 'netroot=iscsi:me:hunter2@host::3260::iqn', 'iommu.passthrough=1', 'crashkernel=1G-4G:192M@16M']")))
	var got []string
	for _, item := range rendering.Inventory() {
		got = append(got, item.Name)
	}
	want := []string{"rd.iscsi.password=(not shown)", "netroot=iscsi:(not shown)", "iommu.passthrough=1", "crashkernel=1G-4G:192M@16M"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
