package cli_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"slipway/internal/testutil"
)

// at419 names the release of the reference data in a way that needs no registry, with or without mirrors.
const at419 = " --release-image " + published + ":4.19.0-x86_64@" + someDigest

func readReference(t *testing.T, elem ...string) string {
	t.Helper()
	return string(must(os.ReadFile(testutil.Reference(t, elem...))))
}

// referenceRows returns a table's rows, without its header.
func referenceRows(t *testing.T, elem ...string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(readReference(t, elem...)) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows[1:]
}

// expectVerdict has both validate and create judge the install-config. A refusal must name the cause.
func (u *user) expectVerdict(verdict, cause string) {
	u.Helper()
	if verdict == "either" {
		verdict = map[int]string{0: "accept", 3: "reject"}[exitCode(u.command("validate"+at419).Run())]
	}
	switch verdict {
	case "accept":
		u.run(0, "validate"+at419)
		u.run(0, "create manifests"+at419)
	case "warn":
		u.run(0, "validate"+at419).stdout.has("warning", cause)
		u.run(0, "create manifests"+at419).has("level=warning", cause)
	case "reject":
		u.run(3, "validate"+at419).stdout.has(cause)
		u.run(3, "create manifests"+at419).has(cause)
	default:
		u.Fatalf("there is no verdict %q", verdict)
	}
}

func onCloud(name string) bool {
	words := strings.Split(name, "-")
	return slices.Contains(words, "aws") || slices.Contains(words, "azure")
}

func TestFaultyInstallConfigsGetTheirVerdicts(t *testing.T) {
	for _, row := range referenceRows(t, "configs", "verdicts.tsv") {
		name, verdict, field := row[0], row[1], strings.TrimPrefix(row[2], "-")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := offlineUser(t, "")
			u.write("install-config.yaml", readReference(t, "configs", name+".yaml"))
			if testutil.OnlyTheCloudShows(name) || verdict == "accept" && onCloud(name) {
				u.run(0, "validate"+at419) // The rest is for the tests that have a cloud.
				return
			}
			u.expectVerdict(verdict, field)
		})
	}
}

func TestPublicInstallConfigsGetTheirVerdicts(t *testing.T) {
	for _, row := range referenceRows(t, "public", "install-configs", "index.tsv") {
		name, verdict, because := row[0], row[1], row[2]
		if !strings.HasPrefix(name, "none-") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := offlineUser(t, readReference(t, "public", "install-configs", name))
			u.expectVerdict(verdict, strings.TrimSuffix(strings.Fields(because)[0], ";"))
			if strings.Contains(because, "fine once that reads OVNKubernetes") {
				u.write("install-config.yaml", strings.ReplaceAll(u.read("install-config.yaml"), "OpenShiftSDN", "OVNKubernetes"))
			} else if verdict == "reject" {
				return
			}
			u.run(0, "create ignition-configs"+at419)
			expectOneCluster(t, u.dir)
		})
	}
}

// These name subnets and domains of their authors' accounts, so only a refusal can be followed through to create.
func TestPublicCloudInstallConfigsGetTheirVerdicts(t *testing.T) {
	causes := map[string]string{"OpenShiftSDN;": "OpenShiftSDN", "the": "quote", "platform": "not supported yet"}
	for _, row := range referenceRows(t, "public", "install-configs", "index.tsv") {
		name, verdict, because := row[0], row[1], row[2]
		if !onCloud(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := offlineUser(t, readReference(t, "public", "install-configs", name))
			if word := strings.Fields(because)[0]; verdict == "reject" {
				u.expectVerdict(verdict, cmp.Or(causes[word], word))
				if !strings.Contains(because, "fine once that reads OVNKubernetes") {
					return
				}
				u.replace("install-config.yaml", "networkType: OpenShiftSDN", "networkType: OVNKubernetes")
			}
			u.run(0, "validate"+at419)
		})
	}
}
