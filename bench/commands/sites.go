package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A site is a directory in some state. Each program makes its own, since neither reads the other's state.
type site struct {
	name   string
	config string
	// steps follow the writing of the install-config, untimed.
	steps []step
}

type step func(program, dir string) error

var (
	empty      = &site{name: "empty"}
	small      = &site{name: "3+3 nodes", config: installConfig}
	large      = &site{name: "500 workers and mirrors", config: largeConfig()}
	singleNode = &site{name: "1 node", config: installConfig + singleNodeConfig}
	finished   = &site{"done before", installConfig, []step{command(createIgnition)}}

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
	return &site{name, installConfig, append([]step{command(createManifests)}, steps...)}
}

// prepare makes the site at dir, unless an earlier row has.
func (s *site) prepare(program, dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "install-config.yaml"), []byte(s.config), 0o600); err != nil {
		return err
	}
	for _, step := range s.steps {
		if err := step(program, dir); err != nil {
			return err
		}
	}
	return nil
}

func command(text string) step {
	return func(program, dir string) error {
		_, err := scenario{command: text}.measure(program, dir)
		return err
	}
}

// add writes manifests from the templates in turn, each with its number and some bytes in base64.
func add(count, size int, templates ...string) step {
	return func(_, dir string) error {
		random, data := rand.NewChaCha8([32]byte{}), make([]byte, size)
		for i := range count {
			_, _ = random.Read(data) // It never fails.
			text := strings.NewReplacer("NUMBER", fmt.Sprint(i), "BASE64", base64.StdEncoding.EncodeToString(data)).Replace(templates[i%len(templates)])
			if err := os.WriteFile(filepath.Join(dir, "openshift", fmt.Sprintf("added-%d.yaml", i)), []byte(text), 0o600); err != nil {
				return err
			}
		}
		return nil
	}
}
