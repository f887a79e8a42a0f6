package openshift

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
)

//go:embed bootkube.sh.tmpl
var bootkubeTemplate string

// script is what bootkube.sh.tmpl lays out.
type script struct {
	InPlace   bool
	Functions []function
	Order     []string
}

type function struct {
	Name  string
	Lines []string
}

func bootkubeScript(s Settings) ([]byte, error) {
	all, err := rounds(bootkubeSteps(s))
	if err != nil {
		return nil, err
	}
	content := script{InPlace: s.inPlace()}
	for i, round := range all {
		content.addRound(i+1, round)
	}
	layout, err := template.New("bootkube.sh").Parse(bootkubeTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = layout.Execute(&text, content)
	return text.Bytes(), err
}

// addRound runs the steps, and then one more stage with all of their outputs.
func (s *script) addRound(number int, round []step) {
	var advisory, required []step
	collect := step{name: fmt.Sprintf("collect-round-%d", number)}
	for _, step := range round {
		if step.advisory {
			advisory = append(advisory, step)
		} else {
			required = append(required, step)
		}
		collect.run = append(collect.run, step.outputs...)
	}
	s.add("stages", required...)
	s.add("attempt", advisory...)
	if len(collect.run) > 0 {
		s.add("stages", collect)
	}
}

// add defines a function for each step, and has the runner call them side by side.
func (s *script) add(runner string, steps ...step) {
	if len(steps) == 0 {
		return
	}
	for _, step := range steps {
		s.Functions = append(s.Functions, function{step.name, step.lines()})
	}
	s.Order = append(s.Order, runner+" "+strings.Join(names(steps), " "))
}

func (s step) lines() []string {
	var lines []string
	commands := slices.Clone(s.run)
	if len(s.optional) > 0 {
		lines = append(lines, "local optional=()")
		for _, o := range s.optional {
			lines = append(lines, fmt.Sprintf("[[ ! -f %s ]] || optional+=(%s)", o.file, o.flag))
		}
		last := len(commands) - 1
		commands[last] = slices.Concat(commands[last], command{"${optional[@]}"})
	}
	for _, command := range commands {
		lines = append(lines, command.String())
	}
	return lines
}

// String gives a long command a line for each flag and variable.
func (c command) String() string {
	const longLine = 120
	long := len(strings.Join(c, " ")) > longLine
	var text strings.Builder
	text.WriteString(c[0])
	for _, word := range c[1:] {
		separator := " "
		if long && strings.ContainsAny(word[:1], "-$") {
			separator = " \\\n\t\t"
		}
		if strings.Contains(word, "$") {
			word = `"` + word + `"`
		}
		text.WriteString(separator + word)
	}
	return text.String()
}
