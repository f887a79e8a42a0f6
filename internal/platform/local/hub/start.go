package hub

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"time"

	"slipway/internal/platform/local/image"
	"slipway/internal/wait"
)

const startTimeout = time.Minute

// Start runs the hub from a slipway-node program, unless it is running, and
// waits until it answers. The hub outlives the caller, and offers the cluster's API at hostAPI.
func (d Dir) Start(ctx context.Context, program string, hostAPI netip.AddrPort) error {
	if pid, err := d.PID(); err != nil {
		return err
	} else if pid != 0 {
		return d.await(ctx)
	}
	if err := d.prepare(ctx, program); err != nil {
		return err
	}
	log, err := os.OpenFile(d.Path(logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(d.Path(Program), "hub", string(d), hostAPI.String())
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")} // runc would act on NOTIFY_SOCKET and its like
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start the cluster's hub in its own namespaces: %w; a container must be privileged to run Slipway, and SLIPWAY_HOME must not be mounted noexec", err)
	}

	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		printed, _ := os.ReadFile(d.Path(logFile))
		stop(errors.New("the cluster's hub stopped: " + image.LastLines(printed)))
	}()
	return d.await(ctx)
}

func (d Dir) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, d.unanswered(context.DeadlineExceeded))
	defer cancel()
	for {
		if _, err := d.Boots(ctx); err == nil {
			return nil
		}
		if err := wait.Sleep(ctx, moment); err != nil {
			return err
		}
	}
}

// prepare clears away what an earlier hub left, and gives the cluster its own
// copy of the program, which nodes need at each boot.
func (d Dir) prepare(ctx context.Context, program string) error {
	lock, err := d.Lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := errors.Join(d.removeCgroups(ctx), os.RemoveAll(d.Path(Program)), os.RemoveAll(d.Path(ControlSocket))); err != nil {
		return err
	}
	return image.CopyFile(program, d.Path(Program), 0o755)
}
