package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// crowd is how many other clusters a full account holds.
const crowd = 20

// A cloud is a platform that has a stand-in.
type cloud struct {
	platform, region string
	// settings are those that an install-config needs beside the region.
	settings string
	// peerDestroys is false where the stand-in lacks the API versions with which the peer does that.
	peerDestroys bool
	// start makes an empty account, with quotas for many large clusters.
	start func() cloudtest.Cloud
}

func cloudScenarios(h host) []scenario {
	aws := cloud{"aws", "us-east-1", "", true, func() cloudtest.Cloud {
		account := awstest.New(h)
		// These are for addresses, processors, VPCs and both kinds of gateway.
		for code, service := range map[string]string{"L-0263D0A3": "ec2", "L-1216C47A": "ec2", "L-F678F1CE": "vpc", "L-A4707A72": "vpc", "L-FE5A380F": "vpc"} {
			account.SetQuota(service, code, 10000)
		}
		return account
	}}
	azure := cloud{"azure", azuretest.Region, "baseDomainResourceGroupName: " + azuretest.ZoneGroup, false, func() cloudtest.Cloud {
		azuretest.NeedBlobs(h)
		subscription := azuretest.New(h)
		subscription.SetQuota("cores", 10000)
		subscription.SetQuota("standardDSv3Family", 10000)
		return subscription
	}}
	return slices.Concat(aws.scenarios(h), azure.scenarios(h))
}

func (c cloud) scenarios(h host) []scenario {
	config := fmt.Sprintf("%splatform: {%s: {region: %s, %s}}\n", anyConfig, c.platform, c.region, c.settings)
	usual := site{name: c.platform + ", 3+3 nodes", config: config, account: h.account(c, 0)}
	// A large cluster is also in a full account.
	large := site{name: c.platform + ", large", config: config + enlargement(), account: h.account(c, crowd)}
	pooled := large.after(", 100 MachineSets", command(createManifests), c.addMachineSets(100))
	return slices.Concat(
		c.rows(&usual, &usual), []scenario{{command: destroyCluster, site: &usual, destroys: true, oursAlone: !c.peerDestroys}},
		// In the stand-in's full account, the peer takes up to two minutes over this.
		c.rows(&large, pooled), []scenario{{command: destroyCluster, site: &large, destroys: true, oursAlone: true}})
}

// rows takes a site that has only an install-config, and the same with the user's manifests, if there are any.
func (c cloud) rows(fresh, edited *site) []scenario {
	const plan = "create infrastructure --dry-run"
	running := edited.after(", running", command("create infrastructure"))
	// Under the others' name it would take their DNS records.
	running.config = strings.Replace(running.config, "{name: bench}", "{name: running}", 1)
	return []scenario{
		{command: createManifests, site: fresh, writes: clusterConfig},
		{command: createIgnition, site: edited, writes: bootstrapIgn},
		{oursAlone: true, command: "preflight", site: edited, prints: "quota"},
		{oursAlone: true, command: plan, site: edited, prints: "master-2"},
		{oursAlone: true, command: plan, site: running, prints: "nothing to do"},
		{oursAlone: true, command: "status", site: running, prints: "master-2"},
		{oursAlone: true, command: fmt.Sprintf("list clusters --platform %s --region %s", c.platform, c.region), site: running, prints: "running-"},
		{oursAlone: true, command: destroyCluster + " --dry-run", site: running, prints: "delete"},
	}
}

// addMachineSets copies the first, as users do for each further pool.
func (c cloud) addMachineSets(count int) step {
	return func(p place) error {
		first, err := os.ReadFile(filepath.Join(p.dir, "openshift/99_openshift-cluster-api_worker-machineset-0.yaml"))
		if err != nil {
			return err
		}
		template := regexp.MustCompile(`replicas: \d+`).ReplaceAllString(string(first), "replicas: 1")
		return add(count, 0, strings.ReplaceAll(template, "-worker-"+c.region, "-added-NUMBER-"+c.region))(p)
	}
}

// seeded counts the clusters that were made to be destroyed. Each has its own infra ID, since a cloud goes on listing what is dead.
var seeded int

// measureDestroying makes a cluster as openshift-install leaves one, which both programs can destroy.
// It has nothing that operators make, since the peer never finishes with the stand-in's file system.
func (s scenario) measureDestroying(p place) (sample, error) {
	seeded++
	account, infraID := p.account(), fmt.Sprintf("doomed-d%04d", seeded)
	before := account.Inventory()
	if err := os.WriteFile(filepath.Join(p.dir, "metadata.json"), account.SeedUpstream("doomed", infraID), 0o600); err != nil {
		return sample{}, err
	}
	result, err := s.measure(p)
	if after := account.Inventory(); err == nil && !slices.Equal(before, after) {
		left := slices.DeleteFunc(after, func(line string) bool { return slices.Contains(before, line) })
		err = fmt.Errorf("%s did not leave the account as it was before the cluster:\n%s", p.program, strings.Join(left, "\n"))
	}
	return result, err
}
