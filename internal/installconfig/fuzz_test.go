package installconfig

import (
	"errors"
	"strings"
	"testing"

	"slipway/internal/diag"
)

// FuzzLoad holds Load to its promises on any input: a config or an error, findings that
// a user can act on, and a copy for the cluster that is valid too.
func FuzzLoad(f *testing.F) {
	f.Add(file())
	f.Add(file(local, "compute: [{name: worker, replicas: '2'}]", "sshKey: "+sshKey()))
	f.Add(file("networking: {machineNetwork: [{cidr: 'fd00::/48'}], clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 64}], serviceNetwork: ['fd02::/112']}"))
	f.Add(file("proxy: &p {httpProxy: 'http://u:p@proxy.example.com', noProxy: 'a, b'}", "capabilities: {additionalEnabledCapabilities: [Ingress]}"))
	f.Add(file("imageDigestSources: [{source: a.example.com/b, mirrors: [c.example.com/d]}]", "featureSet: CustomNoUpgrade", "featureGates: [A=true]"))
	f.Add(file("platform: {aws: {region: us-east-1, userTags: {a: b}, vpc: {subnets: [{id: subnet-0123456789abcdef0}]}}}", "controlPlane: {platform: {aws: {zones: [us-east-1a], rootVolume: {size: 200, type: gp3}}}}"))
	f.Add(file("platform: {azure: {region: centralus, baseDomainResourceGroupName: dns, defaultMachinePlatform: {zones: [1], osDisk: {diskSizeGB: 200}}}}"))
	f.Fuzz(func(t *testing.T, text string) {
		config, findings := Load([]byte(text), options)
		if (config == nil) != (findings.Err() != nil) {
			t.Fatalf("got the config %v with the findings %v", config, findings)
		}
		for _, finding := range findings {
			if finding.File != FileName || finding.Problem == "" || finding.Fix == "" || strings.Contains(finding.Problem, "installconfig.") && !strings.Contains(text, "installconfig.") {
				t.Fatalf("%+v is not for users", finding)
			}
		}
		if config == nil || config.Platform.Local != nil || config.ControlPlane.Fencing != nil {
			return
		}
		embedded, err := config.Embedded()
		if _, tooLarge := errors.AsType[diag.List](err); tooLarge {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		_, findings = Load(embedded, options)
		for _, finding := range findings.Only(diag.Error) {
			if finding.Field != "pullSecret" {
				t.Fatalf("the cluster's copy is not valid: %v\n%s", finding, embedded)
			}
		}
	})
}
