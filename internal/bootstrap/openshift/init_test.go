package openshift_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/coreos/go-systemd/v22/unit"
)

// boot does what systemd would with the node's generator and units, until they have all finished.
func (n *node) boot() {
	n.t.Helper()
	m := &manager{node: n, started: map[string]bool{}}
	if generator := "/etc/systemd/system-generators/node-image-overlay-generator"; n.has(generator) {
		n.mustRun(generator + " /run")
	}
	if target, err := os.Readlink(n.path("/run/default.target")); err == nil {
		m.start(filepath.Base(target))
		n.called(1, "systemctl --no-block isolate multi-user.target")
	}
	for _, u := range n.units {
		if u.Enabled != nil && *u.Enabled {
			m.start(u.Name)
		}
	}
	m.running.Wait()
	if n.t.Failed() {
		n.t.FailNow()
	}
}

type manager struct {
	*node
	started map[string]bool
	running sync.WaitGroup
}

// start takes the least helpful order that is allowed: what a unit wants, but is not ordered after, starts later.
func (m *manager) start(name string) {
	if m.started[name] {
		return
	}
	m.started[name] = true
	options := m.options(name)
	wanted := strings.Fields(strings.Join(slices.Concat(options["Requires"], options["Wants"]), " "))
	after := strings.Fields(strings.Join(options["After"], " "))
	for _, other := range wanted {
		if slices.Contains(after, other) {
			m.start(other)
		}
	}
	// A service without a type counts as started once it has been forked.
	if options["Type"] == nil {
		m.running.Go(func() { m.supervise(options) })
	} else if err := m.execute(options); err != nil {
		m.giveUp(err)
	}
	for _, other := range wanted {
		m.start(other)
	}
}

func (m *manager) options(name string) map[string][]string {
	options := map[string][]string{}
	for _, u := range m.units {
		if u.Name == name && u.Contents != nil {
			all, err := unit.DeserializeOptions(strings.NewReader(*u.Contents))
			m.check(err)
			for _, option := range all {
				options[option.Name] = append(options[option.Name], option.Value)
			}
		}
	}
	return options
}

func (m *manager) execute(options map[string][]string) error {
	for _, line := range slices.Concat(options["ExecStartPre"], options["ExecStart"]) {
		if _, err := m.run(line); err != nil {
			return err
		}
	}
	return nil
}

func (m *manager) supervise(options map[string][]string) {
	const patience = 3
	err := m.execute(options)
	for restarts := 0; err != nil && options["Restart"] != nil && restarts < patience; restarts++ {
		err = m.execute(options)
	}
	if err != nil {
		m.giveUp(err)
	}
}

// giveUp also ends the other services, which would wait for ever.
func (m *manager) giveUp(err error) {
	if !errors.Is(m.power.Err(), context.Canceled) {
		m.t.Error(err)
	}
	m.powerOff()
}
