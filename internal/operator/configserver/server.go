// Package configserver hands booting machines their pool's Ignition config.
//
// A config holds credentials, so the server speaks TLS only and demands the
// token from the pool's pointer config.
package configserver

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/ignition/v2/config/v3_5"
	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/disk"
)

// Pool is what the server knows of a pool of machines.
type Pool struct {
	Token string
	// Config is the rendered one. Credentials go with it, and are in no MachineConfig.
	Config      machineconfig.Config
	Credentials ignition.Config
}

// ignition is the config with the credentials, and with a copy of itself for the node's daemon.
func (p Pool) ignition() (ignition.Config, error) {
	object, err := json.Marshal(p.Config.Object)
	config := v3_5.Merge(p.Credentials, p.Config.WithoutHostSettings().Ignition)
	config.Storage.Files = append(config.Storage.Files, machineconfig.File(disk.FirstConfig, 0o600, object))
	return config, err
}

// Pools holds pools by name.
type Pools map[string]Pool

// Serve answers on the listener until ctx ends. It reads the pools anew for each request.
func Serve(ctx context.Context, listener net.Listener, certificate tls.Certificate, read func(context.Context) (Pools, error)) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("GET /config/{pool}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" { // That is refused whatever the pools are.
			Pools{}.serveConfig(w, r)
			return
		}
		pools, err := read(r.Context())
		if err != nil {
			slog.Warn("Cannot read the pools", "error", err)
			http.Error(w, "the configs cannot be read yet", http.StatusServiceUnavailable) // Ignition tries again
			return
		}
		pools.serveConfig(w, r)
	})
	server := &http.Server{
		Handler:           routes,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}},
		ReadHeaderTimeout: 10 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.ServeTLS(listener, "", ""); ctx.Err() == nil {
		return err
	}
	return nil
}

func (p Pools) serveConfig(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("pool")
	refuse := func(status int, reason string) {
		slog.Warn("Refused a config", "pool", name, "client", r.RemoteAddr, "reason", reason)
		http.Error(w, reason, status)
	}
	owner, authenticated := p.ownerOf(r.Header.Get("Authorization"))
	pool, exists := p[name]
	switch {
	case !authenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(http.StatusUnauthorized, "send the token from the pool's pointer config")
		return
	case !exists:
		refuse(http.StatusNotFound, "there is no such pool")
		return
	case owner != name:
		refuse(http.StatusForbidden, "the token is another pool's")
		return
	}
	version, err := negotiate(r.Header.Values("Accept"))
	if err != nil {
		refuse(http.StatusBadRequest, err.Error())
		return
	}
	whole, errWhole := pool.ignition()
	config, errEncode := machineconfig.Encode(whole, version)
	if err := errors.Join(errWhole, errEncode); err != nil {
		refuse(http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, err = w.Write(config)
	slog.Info("Served a config", "pool", name, "client", r.RemoteAddr, "spec", version.String(), "error", err)
}

// ownerOf names the pool whose token an Authorization header carries.
func (p Pools) ownerOf(authorization string) (string, bool) {
	token, isBearer := strings.CutPrefix(authorization, "Bearer ")
	for name, pool := range p {
		if isBearer && token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(pool.Token)) == 1 {
			return name, true
		}
	}
	return "", false
}
