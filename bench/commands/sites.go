package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A site is a directory in some state. Each program makes its own, since neither reads the other's state.
type site struct {
	name   string
	config string
	// steps follow the writing of the install-config, untimed.
	steps []step
	// account is nil for a site on no cloud.
	account account
}

// A place is one program's copy of a site.
type place struct {
	*site
	program, dir string
}

type step func(place) error

var (
	empty      = &site{name: "empty"}
	small      = &site{name: "3+3 nodes", config: installConfig}
	large      = &site{name: "500 workers and mirrors", config: installConfig + enlargement()}
	singleNode = &site{name: "1 node", config: installConfig + singleNodeConfig}
	finished   = &site{name: "done before", config: installConfig, steps: []step{command(createIgnition)}}

	few          = edited("30 manifests", add(30, 200, mixedKinds...))
	many         = edited("3,000 manifests", add(3000, 200, mixedKinds...))
	manyFinished = edited("3,000 manifests, done before", add(3000, 200, mixedKinds...), command(createIgnition))
	// An API server takes 3 MiB at most.
	heavy     = edited("4 MachineConfigs of 2.7 MiB", add(4, 2<<20, machineConfig))
	manyPools = edited("100 pools of 100 MachineConfigs", add(200, 200, machineConfig, pool))

	smallBundle = &site{name: "4 MiB of logs", steps: []step{bundle(4)}}
	largeBundle = &site{name: "128 MiB of logs", steps: []step{bundle(128)}}
)

func edited(name string, steps ...step) *site {
	return &site{name: name, config: installConfig, steps: append([]step{command(createManifests)}, steps...)}
}

// after returns the site as it is after some more steps.
func (s site) after(suffix string, steps ...step) *site {
	s.name, s.steps = s.name+suffix, slices.Concat(s.steps, steps)
	return &s
}

// prepare makes the site in the place's directory, unless an earlier row has.
func (p place) prepare() error {
	if _, err := os.Stat(p.dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "install-config.yaml"), []byte(p.config), 0o600); err != nil {
		return err
	}
	for _, step := range p.steps {
		if err := step(p); err != nil {
			return err
		}
	}
	return nil
}

func command(text string) step {
	return func(p place) error {
		_, err := scenario{command: text}.measure(p)
		return err
	}
}

// add writes manifests from the templates in turn, each with its number and some bytes in base64.
func add(count, size int, templates ...string) step {
	return func(p place) error {
		random, data := rand.NewChaCha8([32]byte{}), make([]byte, size)
		for i := range count {
			_, _ = random.Read(data) // It never fails.
			text := strings.NewReplacer("NUMBER", fmt.Sprint(i), "BASE64", base64.StdEncoding.EncodeToString(data)).Replace(templates[i%len(templates)])
			if err := os.WriteFile(filepath.Join(p.dir, "openshift", fmt.Sprintf("added-%d.yaml", i)), []byte(text), 0o600); err != nil {
				return err
			}
		}
		return nil
	}
}
