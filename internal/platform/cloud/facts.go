package cloud

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
)

// FactsOf decodes what Discover last returned. It is zero before the first run.
func FactsOf[T any](cluster platform.Cluster) (stored T, err error) {
	if cluster.Facts != nil {
		err = json.Unmarshal(cluster.Facts, &stored)
	}
	return stored, err
}

// Answer is one thing that a cloud has settled, stored with all in the install-config that it depends on.
type Answer[T any] struct {
	Question string `json:"question"`
	Answer   T      `json:"answer"`
	// Open says that the question is new, and the answer yet to come.
	Open bool `json:"-"`
}

// Pose keeps the answer while the question stays the same. One that does not apply is forgotten.
func (a *Answer[T]) Pose(applies bool, parts ...any) {
	question, _ := json.Marshal(parts) // They come from the install-config, which is made of JSON's types.
	if !applies {
		*a = Answer[T]{}
	} else if string(question) != a.Question {
		*a = Answer[T]{Question: string(question), Open: true}
	}
}

// Faults collects what a cloud's answers show to be wrong with an install-config.
type Faults struct {
	Config   *installconfig.Config
	Findings diag.List
}

// Fail adds a finding, once even if both pools inherit it.
func (f *Faults) Fail(field, problem, fix string) {
	if finding := f.Config.Fault(field, problem, fix); !slices.Contains(f.Findings, finding) {
		f.Findings = append(f.Findings, finding)
	}
}

// ImageVariable names an image to boot in place of the release's.
const ImageVariable = "OPENSHIFT_INSTALL_OS_IMAGE_OVERRIDE"

// ImageOverride keeps the stored value unless ImageVariable is set, so that a later run from another shell does not take the image away.
func ImageOverride(stored string) string {
	if text, set := os.LookupEnv(ImageVariable); set {
		return strings.TrimSpace(text)
	}
	return stored
}
