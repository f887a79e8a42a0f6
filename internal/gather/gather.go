// Package gather collects the logs of a failed installation into one bundle, in openshift-install's layout.
//
// This package says what is collected, and from where. Of those below it:
//
//	remote    logs in to machines and runs commands
//	redact    takes the secrets out, before anything reaches the disk
//	bundle    writes the archive
//	diagnose  reads one, and names the cause
package gather

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"slipway/internal/gather/bundle"
	"slipway/internal/gather/redact"
	"slipway/internal/gather/remote"
	"slipway/internal/platform"
	"slipway/internal/progress"
)

// Job says what to gather.
type Job struct {
	// Dir is where the bundle is written.
	Dir    string
	Limits Limits
	Login  remote.Login
	// Secrets are the values to hide wherever they turn up.
	Secrets redact.Known

	// Bootstrap and Masters are the addresses that the user gave. Without
	// any, the platform's machines are used. Without masters, its masters are, or else the API's.
	Bootstrap remote.Address
	Masters   []remote.Address
	// Platform is the zero value where the machines are the user's own.
	Platform Platform

	// Kubeconfig is the administrator's. Without it, the bootstrap machine's copy is used.
	Kubeconfig []byte
	// Files are added from this machine, by their names in the bundle.
	Files map[string]func() (io.ReadCloser, error)
}

// Platform is what the maker of the machines can tell. Any part may be nil.
type Platform struct {
	Machines func(context.Context) ([]platform.Machine, error)
	Console  func(context.Context, platform.Machine) ([]byte, error)
	// LocalLogin logs in to a node of a local cluster, which has no address from here.
	LocalLogin func(ctx context.Context, node string) (*ssh.Client, error)
}

// Limits are the deadlines of a job.
type Limits struct {
	// Connect is for one way to reach a host, from dialling to login.
	Connect time.Duration
	// Source is for one command or request, and Bulk for a whole journal or directory.
	Source, Bulk time.Duration
	Whole        time.Duration
}

// Within shares out the time for a whole job.
func Within(whole time.Duration) Limits {
	return Limits{Connect: min(whole/5, 15*time.Second), Source: whole / 5, Bulk: whole * 3 / 5, Whole: whole}
}

// patience is how long one way to a host may be silent before another is tried.
func (l Limits) patience() time.Duration { return l.Connect / 5 }

// Result is what a job gave.
type Result struct {
	Bundle string `json:"bundle"`
	Files  int    `json:"files"`
	// Reached lists the hosts that were logged in to, and Consoles counts the serial logs.
	Reached  []string `json:"reached"`
	Consoles int      `json:"consoles"`
	Gaps     []Gap    `json:"gaps"`
}

// String is the bundle's path, for scripts.
func (r Result) String() string { return r.Bundle }

// run is a job in progress.
type run struct {
	Job
	redactor *redact.Redactor
	bundle   *bundle.Writer
	ledger   ledger
	tasks    sync.WaitGroup
	// parsing admits one document at a time, which takes many times its size in memory.
	parsing sync.Mutex
}

var errInterrupted = errors.New("gathering was interrupted")

// Run writes a bundle of all that can be had before the time is up or the context ends. It fails only if it cannot write.
func Run(parent context.Context, job Job) (Result, error) {
	out, err := bundle.Create(job.Dir, time.Now())
	if err != nil {
		return Result{}, err
	}
	r := &run{Job: job, redactor: redact.New(job.Secrets), bundle: out}
	ctx, stop := context.WithCancelCause(context.WithoutCancel(parent))
	defer stop(nil) // which closes the connections
	defer context.AfterFunc(parent, func() { stop(errInterrupted) })()
	defer time.AfterFunc(job.Limits.Whole, func() { stop(fmt.Errorf("gathering reached its limit of %s", job.Limits.Whole)) }).Stop()

	whole := progress.Begin("Writing " + out.Path())
	defer whole.End()
	go r.ledger.showProgress(ctx, whole)
	machines := sync.OnceValue(func() []platform.Machine { return r.listMachines(ctx) })
	r.tasks.Go(func() { r.collectConsoles(ctx, machines()) })
	r.tasks.Go(r.collectFiles)
	r.collectResources(ctx, r.visitHosts(ctx, machines))
	r.tasks.Wait()

	r.store("gather.log", strings.NewReader(r.ledger.text()))
	return r.ledger.result(out.Path()), out.Close()
}

func (r *run) collectFiles() {
	for name, open := range r.Files {
		file, err := open()
		if err != nil {
			r.note(Missing, name, err)
			continue
		}
		r.store(name, file)
		file.Close()
	}
}

// within gives a context a deadline that explains itself.
func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %s", limit.Round(time.Millisecond)))
}

// explain prefers the reason for which a context ended to the error that this led to.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
