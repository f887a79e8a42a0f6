package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"

	"slipway/internal/assets"
	"slipway/internal/gather"
	"slipway/internal/gather/remote"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/local"
	"slipway/internal/workdir"
)

const (
	// GatherTimeout is how long gathering takes at most, unless the user says otherwise.
	GatherTimeout = 5 * time.Minute
	// localConnect is short, since a local node either answers at once or has no sshd yet.
	localConnect = 5 * time.Second
)

// GatherOptions are those of "gather bootstrap".
type GatherOptions struct {
	Dir       string
	Bootstrap remote.Address
	Masters   []remote.Address
	// Keys are paths of private keys.
	Keys         []string
	Timeout      time.Duration
	SkipAnalysis bool
}

// Gather writes a log bundle into the install directory, and says what it shows.
// The result names a bundle whenever there is one, even with an error.
func Gather(ctx context.Context, opts GatherOptions) (gather.Result, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err == nil {
		return gatherIn(ctx, dir.State, opts, nil)
	}
	if info, _ := os.Stat(opts.Dir); info == nil || !info.IsDir() || ctx.Err() != nil {
		return gather.Result{}, err
	}
	// The machines may not last until the state is repaired.
	slog.Warn(fmt.Sprintf("Cannot read the state: %s.\nGathering without it. If its secrets are lost, the generated SSH key is not tried, "+
		"and only those in the directory's other files are known, so read the bundle before you share it.", err))
	return gatherIn(ctx, State{Stored: assets.Stored{Secrets: workdir.Salvage[State](opts.Dir).Secrets}}, opts, nil)
}

// gatherIn takes the failure that led to it, if that is not in the log yet.
func gatherIn(ctx context.Context, state State, opts GatherOptions, failure error) (gather.Result, error) {
	job, err := newJob(state, opts, failure)
	if err != nil {
		return gather.Result{}, err
	}
	// The agent's connection ends with this context, so a key that waits for a touch holds nothing up for ever.
	agent, cancel := context.WithTimeout(ctx, job.Limits.Whole)
	defer cancel()
	if job.Login.Keys, err = remote.LoadKeys(agent, opts.Keys, generatedKey(opts.Dir, state)); err != nil {
		return gather.Result{}, err
	}
	result, err := gather.Run(ctx, job)
	if err != nil {
		return result, err
	}
	workdir.InheritOwner(result.Bundle)
	announceBundle(result)
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if !opts.SkipAnalysis {
		announceCauses(ctx, opts.Dir, result.Bundle)
	}
	if len(result.Reached) == 0 && result.Consoles == 0 {
		return result, errors.New("no machine could be reached, so the bundle has none of their logs; check the addresses, the way to their SSH ports, and --key")
	}
	return result, nil
}

func newJob(state State, opts GatherOptions, failure error) (gather.Job, error) {
	job := gather.Job{
		Dir: opts.Dir, Limits: gather.Within(cmp.Or(opts.Timeout, GatherTimeout)),
		Bootstrap: opts.Bootstrap, Masters: opts.Masters,
	}
	if cluster, err := state.locate(opts.Dir); err == nil {
		job.Platform = cluster.forGathering()
	} else if opts.Bootstrap.IsZero() && len(opts.Masters) == 0 {
		return job, fmt.Errorf("%q does not say where the machines are; give their addresses with --bootstrap and --master, "+
			"or name the install directory of a local, AWS or Azure cluster with --dir", opts.Dir)
	}
	if job.Platform.LocalLogin != nil {
		job.Limits.Connect = min(job.Limits.Connect, localConnect)
	}
	job.Login.HostKeys, job.Secrets, job.Files = hostKeysOf(opts.Dir, state), knownSecrets(opts.Dir, state), ownFiles(opts.Dir, failure)
	job.Kubeconfig, _ = os.ReadFile(filepath.Join(opts.Dir, assets.KubeconfigPath)) // The bootstrap machine has one too.
	return job, nil
}

func (l located) forGathering() gather.Platform {
	found := gather.Platform{
		Machines: func(ctx context.Context) ([]platform.Machine, error) {
			machines, err := l.provisioner.Machines(ctx, l.Cluster)
			if err == nil && len(machines) == 0 {
				err = fmt.Errorf("the cluster %s has no machines", l.InfraID)
			}
			return machines, err
		},
	}
	if consoles, ok := l.provisioner.(platform.Consoles); ok {
		found.Console = func(ctx context.Context, machine platform.Machine) ([]byte, error) {
			return consoles.Console(ctx, l.Cluster, machine)
		}
	}
	if l.platform == installconfig.PlatformLocal {
		found.LocalLogin = func(ctx context.Context, node string) (*ssh.Client, error) { return local.SSH(ctx, l.Cluster, node) }
	}
	return found
}

func announceBundle(result gather.Result) {
	const shown = 5
	// Hosts were reported as they failed.
	lacking := slices.DeleteFunc(slices.Clone(result.Gaps), func(gap gather.Gap) bool { return gap.Kind == gather.Unreachable })
	for _, gap := range lacking[:min(len(lacking), shown)] {
		slog.Warn(fmt.Sprintf("In the bundle, %s is %s: %s.", gap.Path, gap.Kind, gap.Reason))
	}
	if len(lacking) > shown {
		slog.Warn(fmt.Sprintf("The bundle's gather.log lists %d more gaps.", len(lacking)-shown))
	}
	// Scripts written for openshift-install look for these words.
	slog.Info(fmt.Sprintf("Bootstrap gather logs captured here %q", result.Bundle))
}

func announceCauses(ctx context.Context, dir, bundle string) {
	if report, err := Analyze(ctx, dir, bundle); err != nil {
		slog.Warn(fmt.Sprintf("Cannot analyse the bundle: %s.", err))
	} else {
		slog.Info(report.String())
	}
}
