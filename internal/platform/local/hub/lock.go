package hub

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"slipway/internal/wait"
)

// The running hub holds a POSIX lock on lockFile. Unlike a PID file it cannot
// go stale: the kernel says who holds it.

// moment is how long the kernel, or the hub, is given to get on before we look again.
const moment = 5 * time.Millisecond

// ErrRunning means that another process holds the cluster.
var ErrRunning = errors.New("the cluster's hub is already running")

// Lock claims the cluster for this process, until the file is closed.
func (d Dir) Lock() (*os.File, error) {
	file, err := os.OpenFile(d.Path(lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}); err != nil {
		file.Close()
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
			return nil, ErrRunning
		}
		return nil, err
	}
	return file, nil
}

// PID is that of the running hub, or zero.
func (d Dir) PID() (int, error) {
	file, err := os.Open(d.Path(lockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	holder := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &holder); err != nil || holder.Type == syscall.F_UNLCK {
		return 0, err
	}
	if holder.Pid <= 0 {
		return 0, errors.New("the cluster was started from another PID namespace, such as another container; run this command there")
	}
	return int(holder.Pid), nil
}

// seize takes the lock, killing the hub if it has it. The hub is the first
// process of its PID namespace, so the kernel then kills every node's too.
func (d Dir) seize(ctx context.Context) (*os.File, error) {
	for {
		if lock, err := d.Lock(); !errors.Is(err, ErrRunning) {
			return lock, err
		}
		pid, err := d.PID()
		if err != nil {
			return nil, err
		}
		if pid != 0 {
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
				return nil, err
			}
		}
		if err := wait.Sleep(ctx, moment); err != nil {
			return nil, err
		}
	}
}
