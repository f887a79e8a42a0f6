package cloud_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"slipway/internal/document"
	"slipway/internal/kube"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil"
)

// toy is a cloud with no more than zones, one subnet and one size.
type toy struct{}

var vocabulary = cloud.Vocabulary{
	InfraKind: "ToyMachine", Infra: cloud.Fields{Zone: []string{"spec.zone"}, Type: []string{"spec.size"}},
	SpecKind: "ToySpec", Spec: cloud.Fields{Zone: []string{"zone"}, Type: []string{"vmSize"}, Subnet: []string{"subnet"}},
	Domains: "azure", Domain: cloud.Fields{Zone: []string{"zone"}},
}

func (toy) ProviderSpec(_, zone string) runtime.Object {
	return &machinev1beta1.AzureMachineProviderSpec{TypeMeta: metav1.TypeMeta{Kind: "ToySpec"}, Zone: zone, VMSize: "big", Subnet: "inner"}
}

func (t toy) MasterTemplate(zones []string) (runtime.Object, *machinev1.FailureDomains) {
	var domains []machinev1.AzureFailureDomain
	for _, zone := range zones {
		domains = append(domains, machinev1.AzureFailureDomain{Zone: zone})
	}
	return t.ProviderSpec("master", ""), &machinev1.FailureDomains{Azure: &domains}
}

func (toy) MachineSetName(zone string) string { return "workers-" + zone }

func toyObject(kind, name string, spec map[string]string) manifests.Object {
	return &cloud.Object[map[string]string]{
		TypeMeta: metav1.TypeMeta{APIVersion: cloud.InfraGroup + "/v1", Kind: kind}, ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec,
	}
}

func (toy) InfraCluster() manifests.Manifest {
	return manifests.Manifest{Path: "cluster-api/toy.yaml", Object: toyObject("ToyCluster", "demo", nil)}
}

func (toy) InfraMachine(host cloud.Host) manifests.Object {
	return toyObject("ToyMachine", host.Name, map[string]string{"zone": host.Zone, "size": "big"})
}

// edit replaces a text in the files whose paths hold another.
type edit struct{ path, old, new string }

func render(t rapid.TB, placement cloud.Placement, edits ...edit) document.Set {
	t.Helper()
	var documents document.Set
	for _, manifest := range placement.Manifests(toy{}) {
		data, err := manifest.YAML()
		text := string(data)
		for _, e := range edits {
			if strings.Contains(manifest.Path, e.path) {
				text = strings.ReplaceAll(text, e.old, e.new)
			}
		}
		objects, findings := document.Parse(manifest.Path, []byte(text))
		if err != nil || len(findings) > 0 {
			t.Fatal(err, findings)
		}
		documents = append(documents, objects...)
	}
	return documents
}

func TestEveryPlacementAgreesWithItselfAndSpreadsTheWorkers(t *testing.T) {
	zones := rapid.SliceOfNDistinct(rapid.StringMatching("[a-f]"), 1, 5, rapid.ID)
	testutil.Property(t, 50, func(t *rapid.T) {
		placement := cloud.Placement{
			InfraID: "demo",
			Masters: cloud.Pool{Replicas: rapid.IntRange(1, 5).Draw(t, "masters"), Zones: zones.Draw(t, "their zones")},
			Workers: cloud.Pool{Replicas: rapid.IntRange(0, 12).Draw(t, "workers"), Zones: zones.Draw(t, "their zones")},
		}
		documents := render(t, placement)
		if findings := vocabulary.CheckAgreement(documents); len(findings) > 0 {
			t.Fatal(findings)
		}
		want := map[string]int{}
		for i := range placement.Workers.Replicas {
			want[placement.Workers.Zones[i%len(placement.Workers.Zones)]]++
		}
		for _, zone := range placement.Workers.Zones {
			// A MachineSet that left out a 0 would get one machine.
			if got := documents.Find("machine.openshift.io", "MachineSet", "workers-"+zone).Text("spec.replicas"); got != strconv.Itoa(want[zone]) {
				t.Fatalf("the zone %s has %q workers, want %d", zone, got, want[zone])
			}
		}
	})
}

var threeZones = cloud.Placement{InfraID: "demo", Masters: cloud.Pool{Replicas: 3, Zones: []string{"a", "b", "c"}}, Workers: cloud.Pool{Zones: []string{"a"}}}

func TestADisagreementNamesBothPlaces(t *testing.T) {
	const made, recorded, set = "inframachine_demo-master-1", "master-machines-1", "control-plane-machine-set"
	for name, c := range map[string]struct {
		edits []edit
		want  []string
	}{
		"zone where it is made":         {[]edit{{made, "zone: b", "zone: c"}}, []string{recorded, made}},
		"size where it is made":         {[]edit{{made, "big", "huge"}}, []string{recorded, made}},
		"size of one master":            {[]edit{{made, "big", "huge"}, {recorded, "big", "huge"}}, []string{recorded, set}},
		"zone that the set lacks":       {[]edit{{made, "zone: b", "zone: d"}, {recorded, "zone: b", "zone: d"}}, []string{recorded, set}},
		"zone that is left empty":       {[]edit{{made, "zone: b", "zone: a"}, {recorded, "zone: b", "zone: a"}}, []string{set, "master-machines-0"}},
		"another number of masters":     {[]edit{{set, "replicas: 3", "replicas: 5"}}, []string{set, "3 masters"}},
		"no zone where it is made":      {[]edit{{made, "zone: b", "other: b"}}, []string{recorded, made, "made with none"}},
		"any other field of one master": {[]edit{{recorded, "zone: b", "zone: b\n      vnet: own"}}, []string{recorded, "value.vnet", set}},
		"everywhere":                    {[]edit{{"", "zone: b", "zone: d"}, {"", "big", "huge"}}, nil},
		"with an inactive set":          {[]edit{{made, "big", "huge"}, {recorded, "big", "huge"}, {set, "Active", "Inactive"}}, nil},
	} {
		findings := vocabulary.CheckAgreement(render(t, threeZones, c.edits...))
		if len(findings) != min(len(c.want), 1) {
			t.Errorf("%s: found %v", name, findings)
			continue
		}
		for _, place := range c.want {
			if !strings.Contains(findings[0].String(), place) {
				t.Errorf("%s: %s does not name %s", name, findings[0], place)
			}
		}
	}
}

// serveMachines stands in for the API of a cluster that has these documents' Machines.
func serveMachines(t *testing.T, documents document.Set) *kube.Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var items []json.RawMessage
		for _, machine := range documents.OfKind("machine.openshift.io", "Machine") {
			items = append(items, machine.JSON)
		}
		list, _ := json.Marshal(items)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineList", "metadata": {}, "items": %s}`, list)
	}))
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	kubeconfig := fmt.Sprintf("{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", server.URL)
	if err := os.WriteFile(path, []byte("# A kubeconfig.\n"+kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	api, err := kube.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func TestAuditFindsEachWayInWhichAMasterIsNotWhatItIsTakenFor(t *testing.T) {
	api := serveMachines(t, render(t, threeZones))
	for want, change := range map[string]func(*platform.Machine, *corev1.Node){
		"": func(*platform.Machine, *corev1.Node) {},
		"is in the zone c, but its Machine says b": func(m *platform.Machine, n *corev1.Node) {
			m.Zone, n.Labels[corev1.LabelTopologyZone], n.Spec.ProviderID = "c", "north-c", "toy://i-1"
		},
		"is of the type small, but its Machine says big":            func(m *platform.Machine, _ *corev1.Node) { m.Type = "small" },
		"is in the subnet outer, but its Machine says inner":        func(m *platform.Machine, _ *corev1.Node) { m.Subnet = []string{"outer"} },
		"is in the zone b, but the Node one is labelled a":          func(_ *platform.Machine, n *corev1.Node) { n.Labels[corev1.LabelTopologyZone] = "a" },
		"is i-1, but the Node one has the provider ID toy:///a/i-1": func(_ *platform.Machine, n *corev1.Node) { n.Spec.ProviderID = "toy:///a/i-1" },
	} {
		master := platform.Machine{
			Name: "demo-master-1", Role: "master", Address: netip.MustParseAddr("10.0.0.5"), ID: "i-1", Zone: "b", Type: "big", Subnet: []string{"s-1", "inner"},
		}
		node := corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: "one", Labels: map[string]string{corev1.LabelTopologyRegion: "north", corev1.LabelTopologyZone: "b"}},
			Spec:       corev1.NodeSpec{ProviderID: "toy:///b/i-1"},
			Status:     corev1.NodeStatus{Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "10.0.0.5"}}},
		}
		change(&master, &node)
		got := strings.Join(vocabulary.Audit(t.Context(), api, []corev1.Node{node}, []platform.Machine{master}), "\n")
		if want != "" {
			want = "demo-master-1 " + want + "."
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
