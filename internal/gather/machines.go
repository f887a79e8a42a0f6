package gather

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"slipway/internal/platform"
)

// listMachines asks the platform, and notes those that are down.
func (r *run) listMachines(ctx context.Context) []platform.Machine {
	if r.Platform.Machines == nil {
		return nil
	}
	const what = "the platform's list of machines"
	defer r.ledger.begin(what).end()
	ctx, cancel := within(ctx, r.Limits.Source)
	defer cancel()
	machines, err := r.Platform.Machines(ctx)
	r.note(Missing, what, explain(ctx, err))
	for _, machine := range machines {
		if machine.State == platform.Running {
			continue
		}
		line := fmt.Sprintf("%s (%s) is %s", machine.Name, machine.Role, machine.State)
		if machine.Reason != "" {
			line += ": " + machine.Reason
		}
		r.ledger.update(func(l *ledger) { l.down = append(l.down, r.printable(line)) })
	}
	return machines
}

func (r *run) collectConsoles(ctx context.Context, machines []platform.Machine) {
	if r.Platform.Console == nil {
		return
	}
	defer r.ledger.begin("the serial consoles").end()
	ctx, cancel := within(ctx, r.Limits.Source)
	defer cancel()
	var all sync.WaitGroup
	for _, machine := range machines {
		all.Go(func() {
			name := "serial/" + fileName(machine.Name) + "-serial.log"
			text, err := r.Platform.Console(ctx, machine)
			if err == nil && len(text) == 0 {
				err = errors.New("the platform has no output from this machine")
			}
			if err != nil {
				r.note(Missing, name, explain(ctx, err))
				return
			}
			r.store(name, bytes.NewReader(text))
			r.ledger.update(func(l *ledger) { l.Consoles++ })
		})
	}
	all.Wait()
}
