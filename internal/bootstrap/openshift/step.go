package openshift

import (
	"fmt"
	"regexp"
	"slices"
)

// step is one stage of bootkube.sh. Its name is the one in the service records.
type step struct {
	name string
	// needs names the steps that must have finished, with their outputs in place.
	needs []string
	run   []command
	// optional flags go at the end of the last command.
	optional []optionalFlag
	// outputs put the step's results in place. They run while no step does,
	// because several renders read every file in manifests/.
	outputs []command
	// advisory steps have their failures recorded, and stop nothing.
	advisory bool
}

// command is the words of a call to a program, or to a function of lib/*.sh.
// They are ours alone: the shell expands the variables in them.
type command []string

// optionalFlag is passed if the node has the file.
type optionalFlag struct{ file, flag string }

// image is the word for the pull spec of one of the release's images.
func image(name string) string { return "${image[" + name + "]}" }

var imagePattern = regexp.MustCompile(`\$\{image\[[a-z-]+]}`)

// pullImages is the step that pulls every image that the others name.
func pullImages(others []step) step {
	var images []string
	for _, step := range others {
		for _, word := range slices.Concat(step.run...) {
			images = append(images, imagePattern.FindAllString(word, -1)...)
		}
	}
	slices.Sort(images)
	return step{name: "pull-images", run: []command{append(command{"pull"}, slices.Compact(images)...)}}
}

func bootkubeSteps(s Settings) []step {
	steps := renderSteps(s)
	steps = append(steps, handOverSteps(s, names(steps))...)
	return append([]step{pullImages(steps)}, steps...)
}

func names(steps []step) []string {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.name
	}
	return names
}

// rounds groups steps that can run side by side, each as early as its needs allow.
func rounds(steps []step) ([][]step, error) {
	var all [][]step
	roundOf := map[string]int{}
	for _, step := range steps {
		round := 0
		for _, need := range step.needs {
			earlier, ok := roundOf[need]
			if !ok {
				return nil, fmt.Errorf("the bootstrap step %s needs %s, which does not come before it", step.name, need)
			}
			round = max(round, earlier+1)
		}
		if round == len(all) {
			all = append(all, nil)
		}
		all[round], roundOf[step.name] = append(all[round], step), round
	}
	return all, nil
}
