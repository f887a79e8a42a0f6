package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A rule's fixtures named hit… must have it first and show all its signs between them. Those named miss… must have no cause.
func TestEachRule(t *testing.T) {
	table := rules()
	for _, rule := range table {
		t.Run(rule.id, func(t *testing.T) {
			bundles := fixtures(t, "testdata/causes/"+rule.id+".txtar")
			unseen, kinds := slices.Concat(rule.signs, rule.clues), map[string]bool{}
			for name, files := range bundles {
				a := newAnalysis(table)
				if err := a.readBundle(t.Context(), bundle(t, files...), maxBytes); err != nil || len(a.damage) > 0 {
					t.Fatal(name, err, a.damage)
				}
				kind, _, _ := strings.Cut(name, "-")
				kinds[kind] = true
				first, _, _ := strings.Cut(ids(a.report()), " ")
				if want := map[string]string{"hit": rule.id}[kind]; first != want {
					t.Errorf("%s: want %q first, got:\n%s", name, want, a.report())
				}
				unseen = slices.DeleteFunc(unseen, func(s *sign) bool { return kind == "hit" && len(a.evidence[s]) > 0 })
			}
			if !maps.Equal(kinds, map[string]bool{"hit": true, "miss": true}) {
				t.Errorf("want hits and misses, have %v", kinds)
			}
			for _, sign := range unseen {
				t.Errorf("no fixture shows %q", sign.text)
			}
		})
	}
}

func TestRulesYieldOnlyToEarlierOnes(t *testing.T) {
	earlier := map[string]bool{}
	for _, rule := range rules() {
		for _, id := range rule.yieldsTo {
			if !earlier[id] {
				t.Errorf("%s yields to %s", rule.id, id)
			}
		}
		earlier[rule.id] = true
	}
}

func TestManualListsTheRulesInOrder(t *testing.T) {
	manual := read(t, "../../../docs/troubleshooting.md")
	_, rest, _ := strings.Cut(manual, "### Causes")
	for _, rule := range rules() {
		var found bool
		if _, rest, found = strings.Cut(rest, "`"+rule.id+"`"); !found {
			t.Fatalf("%s is missing or out of place", rule.id)
		}
	}
}

func TestHealthyInstall(t *testing.T) {
	if report := analyze(t, fixtures(t, "testdata/healthy.txtar")["healthy"]...); len(report.Causes)+len(report.Notes) > 0 {
		t.Error(report)
	}
}

func TestCausesComeBeforeConsequences(t *testing.T) {
	for id, want := range map[string]string{
		"pull-secret":      "pull-secret",
		"config-server":    "config-server masters-missing",
		"etcd-quorum":      "etcd-quorum slow-disk",
		"cloud-controller": "cloud-controller pod-network",
		"machine-network":  "machine-network etcd-members",
		"masters-missing":  "masters-missing",
	} {
		files := fixtures(t, "testdata/causes/"+id+".txtar")["hit"]
		report := analyze(t, files...)
		if got := ids(report); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		slices.Reverse(files)
		if diff := cmp.Diff(report, analyze(t, files...)); diff != "" {
			t.Errorf("the order of the files matters:\n%s", diff)
		}
	}
}

func TestEvidence(t *testing.T) {
	const stopped = "Jan 01 00:06:00 m systemd[1]: Stopped Kubernetes Kubelet."
	got := analyze(t,
		entry("control-plane/fd00::2/journals/journal.log.gz", "\n\n\n"+stopped),
		entry("control-plane/fd00::1/journals/journal.log.gz", stopped),
		entry("control-plane/fd00::1/journals/kubelet.log", stopped+"\r\n"+stopped+"\r\n"),
		entry("log-bundle-bootstrap/bootstrap/services/bootkube.json", `[
  {"phase": "service start"},
  {
    "phase": "stage end", "stage": "cvo-bootstrap", "result": "failure", "errorMessage": "one\ntwo"
  }
]`))
	want := [][]Evidence{{
		{Host: "bootstrap", File: "log-bundle-bootstrap/bootstrap/services/bootkube.json", Line: 3, Text: "cvo-bootstrap failed: one | two", Times: 1},
	}, {
		{Host: "fd00::1", File: "control-plane/fd00::1/journals/kubelet.log", Line: 2, Text: stopped, Times: 2},
		{Host: "fd00::2", File: "control-plane/fd00::2/journals/journal.log.gz", Line: 4, Text: stopped, Times: 1},
	}}
	if len(got.Causes) != 2 {
		t.Fatal(got)
	}
	if diff := cmp.Diff(want, [][]Evidence{got.Causes[0].Evidence, got.Causes[1].Evidence}); diff != "" {
		t.Error(diff)
	}
}

func TestInstallerLogBesideTheBundle(t *testing.T) {
	const failed = `level=error msg="Failed waiting for Kubernetes API."`
	for name, want := range map[string]string{"gather.log": "api-unreachable", "installer.log": ""} {
		report, err := Read(t.Context(), bundle(t, entry(name, "all is well")), strings.NewReader(failed))
		if err != nil || ids(report) != want {
			t.Errorf("with %s in the bundle: %v\n%s", name, err, report)
		}
	}
}

func TestSingleNodeIsJudgedByItsLastBoot(t *testing.T) {
	live := entry("log-bundle-bootstrap/bootstrap/services/bootkube.json", `[{"phase": "service end", "result": "success"}]`)
	installed := entry("bootstrap/services/bootkube.json", `[{"phase": "stage end", "stage": "admit-node", "result": "failure"}]`)
	for _, report := range []Report{analyze(t, live, installed), analyze(t, installed, live)} {
		if ids(report) != "bootkube-failed" {
			t.Error(report)
		}
	}
}

func TestLoggedReportIsNoEvidence(t *testing.T) {
	var logged strings.Builder
	for line := range strings.Lines(analyze(t, fixtures(t, "testdata/causes/certificate-expired.txtar")["hit"]...).String()) {
		fmt.Fprintf(&logged, "time=\"2030-01-01T00:00:00+01:00\" level=info msg=%q\n", line)
	}
	log := logged.String()
	if report := analyze(t, entry("installer.log", log)); len(report.Causes) > 0 || !strings.Contains(log, "has expired or") {
		t.Errorf("%s\nfrom:\n%s", report, log)
	}
}
