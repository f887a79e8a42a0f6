package install

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// inspect also expects that nothing is changed.
func (a subscription) inspect(t *testing.T, where Where) (Inspections, error) {
	t.Helper()
	a.Faults().Take()
	found, err := InspectArchitecture(t.Context(), where)
	if calls := cloudtest.Mutations(a.Faults().Take()); len(calls) > 0 {
		t.Errorf("inspecting made the calls %v", calls)
	}
	return found, err
}

func (a subscription) expectLayouts(t *testing.T, where Where, want string) Inspections {
	t.Helper()
	found, err := a.inspect(t, where)
	if err != nil || len(found) != 1 {
		t.Fatalf("got %v and %v", found, err)
	}
	if got := generations(found[0]); got != want {
		t.Errorf("got  %s\nwant %s\n\n%s", got, want, found)
	}
	return found
}

// generations gives the releases that fit, and then each component's layouts, with a ! after those that differ from today's.
func generations(inspection platform.Inspection) string {
	words := []string{inspection.Fits + ":"}
	for _, component := range inspection.Components {
		var layouts []string
		for _, layout := range component.Layouts {
			if layout.Difference != nil {
				layout.Generation += "!"
			}
			layouts = append(layouts, layout.Generation)
		}
		words = append(words, fmt.Sprint(layouts))
	}
	return strings.Join(words, " ")
}

func byInfraID(id string) Where {
	return Where{Platform: installconfig.PlatformAzure, Region: azuretest.Region, InfraID: id}
}

func TestEachAzureGenerationIsRecognised(t *testing.T) {
	a := newSubscription(t)
	cases := []struct {
		generation azuretest.Generation
		// The components are network, security groups, load balancers, NICs, image and identity. The worker's NIC is always dashed.
		want, service string
	}{
		{azuretest.Release42, "4.2: [4.2!] [4.2-4.4!] [4.2-4.4!] [4.2-4.8! 4.9+] [4.2-4.11!] [4.2+]", ""},
		{azuretest.Release43, "4.3-4.4: [4.3-4.16!] [4.2-4.4!] [4.2-4.4!] [4.2-4.8! 4.9+] [4.2-4.11!] [4.2+]", ""},
		{azuretest.Release45, "4.5-4.8: [4.3-4.16!] [4.5+] [4.5-4.16!] [4.2-4.8! 4.9+] [4.2-4.11!] [4.2+]", ""},
		{azuretest.Release49, "4.9-4.11: [4.3-4.16!] [4.5+] [4.5-4.16!] [4.9+] [4.2-4.11!] [4.2+]", ""},
		{azuretest.Release412, "4.12-4.16: [4.3-4.16!] [4.5+] [4.5-4.16!] [4.9+] [4.12-4.20] [4.2+]", ""},
		{azuretest.Release417, "4.17-4.20: [4.17+] [4.5+] [4.17+] [4.9+] [4.12-4.20] [4.2+]", ""},
		{azuretest.Release421, "4.21+: [4.17+] [4.5+] [4.17+] [4.9+] [4.21+] [4.2+]", ""},
		{azuretest.Mixed, "4.5-4.8: [4.3-4.16!] [4.5+] [4.5-4.16!] [4.2-4.8! 4.2-4.8! 4.9+] [4.2-4.11!] [4.2+]", ""},
		{azuretest.ARO1, "4.3-4.4: [4.3-4.16!] [4.2-4.4!] [4.2-4.4!] [4.2-4.8! 4.9+] [4.21+] []", "Azure Red Hat OpenShift (architecture V1)"},
		{azuretest.ARO2, "4.5-4.8: [4.3-4.16!] [4.5+] [4.5-4.16!] [4.2-4.8! 4.9+] [4.21+] []", "Azure Red Hat OpenShift (architecture V2)"},
	}
	for i, c := range cases {
		name := fmt.Sprint("c", i)
		s := &site{t: t, Options: Options{Dir: t.TempDir()}}
		s.write(assets.MetadataPath, string(a.Seed(azuretest.Cluster{Name: name, InfraID: name + "-x7k2p", Generation: c.generation})))
		a.SeedOperators(name, name+"-x7k2p")
		found := a.expectLayouts(t, Where{Dir: s.Dir}, c.want)
		if found[0].Service != c.service || c.service != "" && strings.Contains(found.String(), "  1. ") {
			t.Errorf("%s is reported as:\n%s", c.generation.Name, found)
		}
	}

	all, err := a.inspect(t, Where{Platform: installconfig.PlatformAzure})
	if err != nil || len(all) != len(cases) {
		t.Fatalf("the sweep found %d of %d clusters: %v", len(all), len(cases), err)
	}
	for i, inspection := range all {
		if got := generations(inspection); got != cases[i].want {
			t.Errorf("the sweep has %s as %s", inspection.InfraID, got)
		}
	}
	if elsewhere, err := a.inspect(t, Where{Platform: installconfig.PlatformAzure, Region: "eastus"}); err != nil || elsewhere.String() != "There are no clusters." {
		t.Errorf("another region has %v and %v", elsewhere, err)
	}
}

func TestOurOwnAzureClusterIsCurrent(t *testing.T) {
	azuretest.NeedBlobs(t)
	a := newSubscription(t)
	a.Marketplace = true
	a.SeedNetwork()
	for name, settings := range map[string][]string{"plain": {""}, "routed": {inSharedVNet + "outboundType: UserDefinedRouting", sharedRange}} {
		s := a.site(t, settings[0], settings[1:]...)
		s.replace(configFile, "demo", name)
		s.Release.Flags.Image, s.Now = strings.Replace(release419, "4.19", "4.21", 1), time.Now()
		s.check(CreateInfrastructure(t.Context(), ClusterOptions{Options: s.Options}))
		a.SeedOperators(name, s.state().InfraID)
		a.expectLayouts(t, Where{Dir: s.Dir}, ":"+strings.Repeat(" [slipway-1]", 6))
	}
}

func TestMixedClusterIsExplained(t *testing.T) {
	a := newSubscription(t)
	a.Seed(azuretest.Cluster{Name: "old", InfraID: "old-x7k2p", Generation: azuretest.Mixed})
	text := mustHave(a.inspect(t, byInfraID("old-x7k2p"))).String()
	(&site{t: t}).contains(strings.Join(strings.Fields(text), " "),
		"Cluster old-x7k2p, on azure in centralus. Its layouts fit an install with 4.5-4.8.",
		"nics 4.2-4.8 no old-x7k2p-master0-nic, old-x7k2p-master2-nic nics 4.2-4.8 no old-x7k2p-master1-nic nics 4.9+ yes old-x7k2p-master-3-nic",
		"Risk: The Machine API deletes an interface by its machine's name", "1. Replace each of these masters", "No machine uses these interfaces.")
}

func TestInspectionFollowsReferencesAndNotTags(t *testing.T) {
	a := newSubscription(t)
	a.SeedNetwork()
	group := a.SuppliedGroup("own-rg")
	a.Put(azuretest.ID("own-rg", "Microsoft.Network/networkSecurityGroups/owners-nsg"), "{}")
	a.Seed(azuretest.Cluster{Name: "new", InfraID: "new-x7k2p", Generation: azuretest.Release417, Group: "own-rg", SharedNetwork: true})
	where, links := byInfraID("new-x7k2p"), azuretest.ID("own-rg", "Microsoft.Network/privateDnsZones/new.example.com/virtualNetworkLinks")
	a.Delete(a.IDs(links)[0])
	a.expectLayouts(t, where, "4.17-4.20: [unknown!] [4.5+] [4.17+] [4.9+] [4.12-4.20] [4.2+]")
	a.Put(links+"/shared-vnet-link", "properties: {registrationEnabled: false, virtualNetwork: {id: %s}}", azuretest.SharedNetwork)
	a.expectLayouts(t, where, "4.17-4.20: [4.17+] [4.5+] [4.17+] [4.9+] [4.12-4.20] [4.2+]")

	a.Patch(group, "tags: {slipway-architecture: 'identity:1 image:99 loadBalancers:1 network:1 nics:1 securityGroups:1'}")
	a.Patch(azuretest.ID("own-rg", "Microsoft.Network/networkInterfaces/new-x7k2p-master-1-nic"),
		"properties: {ipConfigurations: [{name: pipConfig, properties: {subnet: {id: %s/subnets/control-subnet}}}]}", azuretest.SharedNetwork)
	found := a.expectLayouts(t, where, ": [slipway-1] [slipway-1] [slipway-1] [slipway-1 unknown!] [slipway-99!] [slipway-1]")
	(&site{t: t}).contains(found.String(), "new-x7k2p-master-1\n", "missing from a pool", "A later Slipway")
}

func TestSweepGoesPastAClusterThatItCannotRead(t *testing.T) {
	a := newSubscription(t)
	for _, name := range []string{"a", "b", "c"} {
		a.SeedUpstream(name, name+"-x7k2p")
	}
	a.Faults().Inject(func(call cloudtest.Call) (fault cloudtest.Fault) {
		if strings.Contains(call.Target, "b-x7k2p-rg") && strings.HasSuffix(call.Name, "loadBalancers") {
			return cloudtest.FailBefore
		}
		return fault
	})
	found, err := a.inspect(t, Where{Platform: installconfig.PlatformAzure})
	(&site{t: t}).contains(fmt.Sprint(len(found), err, strings.Join(strings.Fields(found.String()), " ")),
		"2 cannot inspect b-x7k2p: ", "IDENTITY a-x7k2p 4.17+ 4.5+ 4.17+ 4.9+ 4.12-4.20 4.2+ c-x7k2p")
}

func TestInspectNeedsACloudsCluster(t *testing.T) {
	a := newSubscription(t)
	unmade := a.site(t, "")
	unmade.create(assets.Manifests)
	for want, where := range map[string]Where{
		"has no resource group of demo-":    {Dir: unmade.Dir},
		"has made no cluster from":          {Dir: t.TempDir()},
		`has no cluster "absent"`:           byInfraID("absent"),
		"need --platform":                   {Dir: unmade.Dir, InfraID: "absent"},
		"has no cloud resources to inspect": {Platform: installconfig.PlatformLocal},
	} {
		_, err := a.inspect(t, where)
		unmade.contains(fmt.Sprint(err), want)
	}
}
