//go:build linux

package hubd

import (
	"encoding/json"
	"io"
	"net/http"

	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/plan"
)

// controlAPI answers the methods of hub.Dir. Only root can reach its socket.
func (d *daemon) controlAPI() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /nodes", func(w http.ResponseWriter, _ *http.Request) {
		boots := map[string]hub.Boot{}
		for name, machine := range d.allMachines() {
			if boot := machine.boot.Load(); boot != nil {
				boots[name] = *boot
			}
		}
		_ = json.NewEncoder(w).Encode(boots) // fails only when the caller has gone
	})
	api.Handle("PUT /nodes/{name}", d.onMachine(func(m *machine, r *http.Request) error {
		ignition, err := io.ReadAll(r.Body)
		if err != nil {
			return err
		}
		return m.start(ignition)
	}))
	api.Handle("DELETE /nodes/{name}", d.onMachine(func(m *machine, _ *http.Request) error {
		return m.remove()
	}))
	api.Handle("GET /nodes/{name}/readyz", d.onMachine(func(m *machine, r *http.Request) error {
		return d.checkAPI(r.Context(), endpoint(m.node.Address, plan.APIPort))
	}))
	return api
}

func (d *daemon) onMachine(action func(*machine, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		machine, err := d.machine(r.PathValue("name"))
		if err == nil {
			err = action(machine, r)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}
