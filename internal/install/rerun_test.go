package install

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/merge"
)

// ranSteps reports whether a create went through the graph, which then logs each step.
func (s *site) ranSteps() bool {
	slog.SetDefault(slog.New(slog.NewTextHandler(s.log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	_ = s.try(assets.Ignition, merge.Refuse) // To fail is to have noticed, too.
	return strings.Contains(s.log.String(), "Finished install-config")
}

func TestRerunIsShortOnlyWhenNothingHasChanged(t *testing.T) {
	s := newSite(t, oneWorker)
	s.write("manifests/mine.yaml", configMap("mine"))
	s.create(assets.Manifests)
	s.replace(schedulerFile, "false", "true")
	s.create(assets.Ignition)
	files := s.files()
	restore := func() {
		s.remove(".")
		for name, text := range files {
			s.write(name, text)
		}
	}

	changes := map[string]func(){
		"an added manifest":    func() { s.write("openshift/new.yaml", configMap("new")) },
		"an added directory":   func() { s.write("manifests/more/new.yaml", configMap("new")) },
		"the install-config":   func() { s.replace(configFile, "replicas: 1", "replicas: 2") },
		"the invoker":          func() { s.Invoker = "hive" },
		"an aged certificate":  func() { s.Now = s.Now.Add(13 * time.Hour) },
		"the platform's facts": func() { t.Setenv("OPENSHIFT_INSTALL_BOOTSTRAP_NODE_IP", "10.0.0.5") },
	}
	for name, text := range files {
		if name != configFile && !strings.HasPrefix(name, ".") {
			changes["an edit of "+name] = func() { s.write(name, text+"\n") }
			changes["the removal of "+name] = func() { s.remove(name) }
		}
	}
	options := s.Options
	for what, change := range changes {
		restore()
		s.Options = options
		os.Unsetenv("OPENSHIFT_INSTALL_BOOTSTRAP_NODE_IP")
		if s.ranSteps() {
			t.Fatal("a rerun with nothing to do ran the steps")
		}
		if change(); !s.ranSteps() {
			t.Errorf("%s went unnoticed", what)
		}
	}
}

func TestWarningsAreRepeatedOnEveryRun(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.replace(manifests.InfrastructurePath, "infrastructureName: ", "infrastructureName: my-")
	for range 2 {
		s.create(assets.Manifests)
		s.contains(s.log.String(), "differs from infraID in metadata.json")
	}
}
