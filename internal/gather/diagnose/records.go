package diagnose

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"
)

// The services of an OpenShift bootstrap machine whose records are read, in the order in which they run.
const (
	releaseImageService  = "release-image"
	nodeImagePullService = "node-image-pull"
	bootkubeService      = "bootkube"
)

// maxRecords is far more than a day of failures.
const maxRecords = 16 << 20

// services holds what the bootstrap machine's services have recorded, by their names.
type services map[string]service

type service struct {
	// live is true of the records of a single node's live boot.
	live      bool
	succeeded bool
	// last is the latest record.
	last Evidence
	// failure is what ended the last run or attempt. It has no file if that has been got over.
	failure     Evidence
	failedStage string
}

type record struct {
	Phase        string `json:"phase"`
	Stage        string `json:"stage"`
	Result       string `json:"result"`
	ErrorMessage string `json:"errorMessage"`
}

// read takes in a file of records, which is a JSON array, as far as it is sound.
func (all services) read(f file, contents io.Reader) error {
	name, _, _ := strings.Cut(path.Base(f.name), ".")
	if !slices.Contains([]string{releaseImageService, nodeImagePullService, bootkubeService}, name) {
		return nil
	}
	// A single node has two files. What it did after its reboot is the news.
	live := strings.HasPrefix(f.name, "log-bundle-bootstrap/")
	if earlier, known := all[name]; known && (live || !earlier.live) {
		return nil
	}
	all[name] = service{live: live}
	data, errRead := io.ReadAll(io.LimitReader(contents, maxRecords))
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for line, counted := 1, 0; err == nil && decoder.More(); {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n"))
		line, counted = line+bytes.Count(data[counted:start], []byte{'\n'}), start
		var r record
		if err = decoder.Decode(&r); err == nil {
			all[name] = all[name].after(r, Evidence{Host: f.host, File: f.name, Line: line, Text: r.describe(name), Times: 1})
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	return cmp.Or(errRead, err)
}

func (s service) after(r record, where Evidence) service {
	s.last = where
	s.succeeded = r.Result == "success" && (r.Phase == "service end" || r.Phase == "post-command end")
	switch {
	case s.succeeded, r.Result == "success" && r.Stage != "" && r.Stage == s.failedStage:
		s.failure, s.failedStage = Evidence{}, ""
	case r.Result != "failure" || isAdvisory(r.Stage):
	case r.Stage != "":
		s.failure, s.failedStage = where, r.Stage
	case s.failedStage == "": // Otherwise the service only repeats what its stage said.
		s.failure = where
	}
	return s
}

// isAdvisory is true of the stages that bootkube goes on from even if they fail.
func isAdvisory(stage string) bool {
	return strings.HasPrefix(stage, "resolve-api") || strings.HasPrefix(stage, "check-api")
}

func (r record) describe(service string) string {
	if r.Result == "failure" {
		return cmp.Or(r.Stage, service) + " failed: " + strings.ReplaceAll(strings.TrimSpace(r.ErrorMessage), "\n", " | ")
	}
	return service + ": " + r.Phase + " " + r.Stage
}

// pullFailed finds a pull that failed and has not succeeded since.
func (all services) pullFailed() []Evidence {
	return present(all[releaseImageService].failure, all[nodeImagePullService].failure)
}

// handOverStages fail when the masters do not do their part, and so say little by themselves.
var handOverStages = []string{"cb-bootstrap", "wait-for-ha-api", "cvo-overrides", "wait-for-ceo"}

func (all services) renderFailed() []Evidence {
	if s := all[bootkubeService]; !slices.Contains(handOverStages, s.failedStage) {
		return present(s.failure)
	}
	return nil
}

func (all services) handOverFailed() []Evidence {
	if s := all[bootkubeService]; slices.Contains(handOverStages, s.failedStage) {
		return present(s.failure)
	}
	return nil
}

// stalled shows how far the machine got, if it never got to bootkube.
func (all services) stalled() []Evidence {
	if all[bootkubeService].last.File != "" {
		return nil
	}
	return present(all[releaseImageService].last, all[nodeImagePullService].last)
}

func present(evidence ...Evidence) []Evidence {
	return slices.DeleteFunc(evidence, func(e Evidence) bool { return e.File == "" })
}
