package diagnose

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"slipway/internal/testutil"
	"slipway/internal/wait"
)

// These tests tie the rules to Slipway's own messages. Those of local clusters meet them in test/e2e as well.

const nodeFiles = "../../bootstrap/openshift/node/"

// runStages runs one of the bootstrap machine's programs, after a prelude of stand-ins, with its
// files in a temporary directory. It analyses the output and the records that this leaves.
func runStages(t *testing.T, service, prelude, program string) Report {
	t.Helper()
	testutil.Program(t, "jq")
	testutil.Program(t, "flock")
	dir := t.TempDir()
	script := strings.NewReplacer(
		"/opt/openshift", ".", "/var/log/openshift", ".", ". /usr/local/lib/slipway/", ": ",
	).Replace(read(t, nodeFiles+"lib/service.sh") + prelude + "\n" + read(t, nodeFiles+program))
	bash := exec.CommandContext(t.Context(), testutil.Program(t, "bash"), "-c", script)
	bash.Dir = dir
	output, _ := bash.CombinedOutput() // The failure is the point.
	t.Logf("%s", output)
	return analyze(t,
		entry("bootstrap/journals/"+service+".log", string(output)),
		entry("bootstrap/services/"+service+".json", read(t, filepath.Join(dir, service+".json"))))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOurReleaseImageProgram(t *testing.T) {
	// The third pull may succeed. After it, the pause between tries ends the program.
	const standIns = `
release_image=example.com/release:1
uname() { echo x86_64; }
sleep() { (($(wc -l <pulls) < 3)); }
podman() {
	case "$1 $2" in
	'image exists') return 1 ;;
	'image inspect') echo '[{"Architecture": "'$arch'", "Digest": "d", "RepoDigests": []}]' ;;
	pull*) echo >>pulls; (($(wc -l <pulls) == good_pull)) || fail "Error: $refusal" ;;
	esac
}
`
	for want, settings := range map[string]string{
		"registry-unreachable": "good_pull=0 refusal=timeout",
		"pull-secret":          "good_pull=0 refusal='unauthorized: access denied'",
		"wrong-architecture":   "good_pull=1 arch=arm64",
		"bootkube-not-started": "good_pull=3 arch=amd64 refusal='unauthorized: access denied'",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if report := runStages(t, releaseImageService, standIns+settings, "bin/release-image-download.sh"); ids(report) != want {
				t.Error(report)
			}
		})
	}
}

func TestOurWaits(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Nanosecond)
	defer cancel()
	for server, want := range map[string]string{"https://api.example.com:6443": "api-unreachable", "https://127.0.0.1:40001": "masters-missing"} {
		err := wait.For(ctx, wait.Condition{
			Goal: "the Kubernetes API at " + server, Interval: time.Hour,
			Check: func(context.Context) error { return errors.New("EOF") },
		})
		if report := analyze(t, entry("installer.log", err.Error())); ids(report) != want {
			t.Errorf("%v:\n%s", err, report)
		}
	}
}

// The rules rely on these words too, from code that cannot run here.
func TestOurOtherWords(t *testing.T) {
	for file, phrases := range map[string][]string{
		"bootstrap/openshift/node/bin/node-image-pull.sh": {"begin_service " + nodeImagePullService, "persist pull-node-image"},
		"bootstrap/openshift/node/lib/bootkube.sh":        {`"DNS has no address for $1."`},
		"bootstrap/openshift/bootkube.sh.tmpl":            {"begin_service " + bootkubeService},
		"bootstrap/openshift/renders.go":                  {`"pull-images"`},
		"bootstrap/openshift/handover.go":                 {`"resolve-api-int-url"`, `"check-api-url"`, `"cb-bootstrap"`, `"cvo-overrides"`, `"wait-for-ceo"`},
		"gather/hosts.go":                                 {`"control-plane/"`, `"workers/"`},
		"gather/ledger.go":                                {`"unreachable"`},
		"gather/machines.go":                              {`"%s (%s) is %s"`},
		"gather/remote/login.go":                          {"no key was accepted", "its host key has changed"},
		"platform/provisioner.go":                         {`"stopped"`, `"failed"`},
		"operator/bootkube/apply.go":                      {"%s: cannot create %s"},
		"operator/bootkube/bootkube.go":                   {"slog.Error(failure.Error())"},
		"operator/bootkube/join.go":                       {"not joined: %s"},
		"platform/local/milestones.go":                    {`"the Kubernetes API at "`},
		"platform/local/nodeinit/nodeinit.go":             {`"Ignition failed`},
		"wait/openshift/openshift.go":                     {`"the Kubernetes API at "`},
		"wait/wait.go":                                    {`"` + nextWait},
	} {
		source := read(t, "../../"+file)
		for _, phrase := range phrases {
			if !strings.Contains(source, phrase) {
				t.Errorf("%s no longer has %s; bring the rules up to date", file, phrase)
			}
		}
	}
}
