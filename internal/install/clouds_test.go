package install

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/merge"
	"slipway/internal/release"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/azuretest"
)

// cloudSite is a site whose pools name three zones, with what a test must know of its cloud.
type cloudSite struct {
	*site
	t                   *testing.T
	zones               [3]string
	clusterFile, secret string
	// newSecret gives the user another credential.
	newSecret func(string)
}

// onEachCloud runs a test on a directory that has only an install-config, with more top-level entries.
func onEachCloud(t *testing.T, test func(cloudSite), entries ...string) {
	t.Helper()
	const settings = "userTags: {team: a}, defaultMachinePlatform: {zones: [%s, %s, %s]}"
	t.Run("aws", func(t *testing.T) {
		newAWSAccount(t)
		zones := [3]string{"us-east-1a", "us-east-1b", "us-east-1c"}
		s := newAWSSite(t, fmt.Sprintf(settings, zones[0], zones[1], zones[2]), entries...)
		test(cloudSite{s, t, zones, awsClusterFile, awstest.SecretAccessKey, func(secret string) { t.Setenv("AWS_SECRET_ACCESS_KEY", secret) }})
	})
	t.Run("azure", func(t *testing.T) {
		s := newSubscription(t).site(t, fmt.Sprintf(settings, "1", "2", "3"), entries...)
		test(cloudSite{s, t, [3]string{"1", "2", "3"}, azureClusterFile, azuretest.ClientSecret, func(secret string) {
			(&site{t: t, Options: Options{Dir: "/"}}).replace(os.Getenv("AZURE_AUTH_LOCATION"), azuretest.ClientSecret, secret)
		}})
	})
}

func machineSetFile(i int) string { return strings.Replace(workersFile, "-0", fmt.Sprint("-", i), 1) }

func TestCloudEditsOutlastChangesToTheInstallConfig(t *testing.T) {
	onEachCloud(t, func(s cloudSite) {
		s.create(assets.Manifests)
		edited, bootstrap := s.field(s.read(machineSetFile(1)), "metadata.name"), s.infraMachineFile("bootstrap")
		s.set(machineSetFile(1), "metadata.labels.own", "second-zone")
		s.remove(machineSetFile(2))
		s.set(s.clusterFile, "spec.additionalTags.own", "cluster")
		s.set(bootstrap, "spec.additionalTags.own", "bootstrap")

		s.replace(configFile, "["+strings.Join(s.zones[:], ", ")+"]", "["+s.zones[1]+", "+s.zones[2]+"]")
		s.replace(configFile, "team: a", "team: b")
		s.create(assets.Ignition)
		s.contains(s.shipped()[machineSetFile(0)], fmt.Sprint("name: ", edited, "\n"), "own: second-zone", "replicas: 2")
		if s.exists(machineSetFile(1)) || s.exists(machineSetFile(2)) {
			s.t.Fatalf("a MachineSet is there for a zone that is gone, or whose own was deleted")
		}
		s.contains(s.read(s.clusterFile), "own: cluster", "team: b")
		s.contains(s.read(bootstrap), "own: bootstrap", "team: b")

		s.replace(configFile, "["+s.zones[1]+", ", "[")
		s.refused(machineSetFile(0), "no longer generated")
	})
}

func TestTheGuidesProcedureForMachinesOfTheUsersOwn(t *testing.T) {
	onEachCloud(t, func(s cloudSite) {
		s.create(assets.Manifests)
		for name := range s.files() {
			if strings.Contains(name, "api_master-machines") || strings.Contains(name, "machineset") {
				s.remove(name)
			}
		}
		s.contains(s.validated(s.t, release.V419).String(), masterSetFile, "no master has a Machine")
		s.remove(masterSetFile, "cluster-api")
		s.replace(schedulerFile, "mastersSchedulable: true", "mastersSchedulable: false")
		s.set(dnsFile, "spec", map[string]any{"baseDomain": "demo.example.com"})
		for range 2 {
			s.create(assets.Ignition)
			s.lacks(s.log.String(), masterSetFile)
			s.lacks(fmt.Sprint(s.shipped()), "apiVersion: machine.openshift.io")
			s.lacks(s.shipped()[dnsFile], "Zone")
		}
	}, "compute: [replicas: 0]")
}

func TestAMasterThatWouldNeverBeMadeIsRefused(t *testing.T) {
	onEachCloud(t, func(s cloudSite) {
		s.create(assets.Manifests)
		s.remove(s.infraMachineFile("master-0"))
		s.refused(masterFile, "would never be made")
	})
}

func TestValidateSaysWhenItLacksTheCloudsAnswers(t *testing.T) {
	const note = "Not checked, because the cloud is not asked"
	onEachCloud(t, func(s cloudSite) {
		s.contains(s.validated(s.t, release.V419).String(), note)
		s.create(assets.Manifests)
		s.lacks(s.validated(s.t, release.V419).String(), note)
		s.contains(s.validated(s.t, release.V419, s.path(configFile)).String(), note)
		s.replace(configFile, "["+s.zones[0]+", ", "[")
		s.contains(s.validated(s.t, release.V419).String(), note)
	})
}

func TestACloudsSecretsAreOnlyInPrivateFiles(t *testing.T) {
	const rotated, proxyPassword = "rotated-dummy", "proxy-dummy"
	onEachCloud(t, func(s cloudSite) {
		secrets := []string{s.secret, encoded(s.secret), rotated, encoded(rotated), proxyPassword}
		s.create(assets.Ignition)
		s.newSecret(rotated)
		s.replace(configFile, "team: a", "team: b")
		changes := mustHave(Diff(s.t.Context(), s.Options)).String()
		s.contains(changes, "99_cloud-creds-secret.yaml", "cluster-config.yaml")
		s.check(s.try(assets.Ignition, merge.Refuse))
		s.lacks(changes+s.log.String(), secrets...)
		s.contains(s.shipped()["openshift/99_cloud-creds-secret.yaml"], encoded(rotated))
		for name, text := range s.files() {
			if mustHave(os.Stat(s.path(name))).Mode().Perm() != 0o600 {
				s.lacks(name+"\n"+text, append(secrets, "cloud-creds-secret.yaml\"")...)
			}
		}
	}, "proxy: {httpsProxy: 'http://user:"+proxyPassword+"@proxy.example.com:3128'}")
}
