package workdir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// lockPatience outlasts any command that only writes files.
	lockPatience = 3 * time.Second
	lockPoll     = 10 * time.Millisecond
)

// BusyError says that another process holds a directory's lock.
type BusyError struct {
	Dir string
	// Holder gives the process's id and command. It is empty until the process has written them.
	Holder string
}

func (e *BusyError) Error() string {
	holder := e.Holder
	if holder == "" {
		holder = "another process"
	}
	return fmt.Sprintf("%s is in use by %s; wait for it to finish, or stop it", e.Dir, holder)
}

// lock is an flock on lockFile, which the kernel drops when its holder dies.
type lock struct{ file *os.File }

func (s store) lock(ctx context.Context, command string) (held *lock, err error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	err = retryWhileBusy(ctx, func() (err error) {
		held, err = s.tryLock(command)
		return err
	})
	return held, err
}

func retryWhileBusy(ctx context.Context, try func() error) error {
	deadline := time.After(lockPatience)
	for {
		err := try()
		if _, busy := errors.AsType[*BusyError](err); !busy {
			return err
		}
		select {
		case <-time.After(lockPoll):
		case <-deadline:
			return err
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		}
	}
}

func (s store) tryLock(command string) (*lock, error) {
	if err := mkdir(s.path(stateDir), privateDirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, s.failed("create", stateDir, err)
	}
	file, err := os.OpenFile(s.path(lockFile), os.O_RDWR|os.O_CREATE, privateMode)
	if errors.Is(err, fs.ErrNotExist) { // The last holder has just removed an unused stateDir.
		return nil, &BusyError{Dir: s.root}
	}
	if err != nil {
		return nil, s.failed("create", lockFile, err)
	}
	InheritOwner(file.Name())
	if err := s.acquire(file); err != nil {
		file.Close()
		return nil, err
	}
	// The name is a courtesy: a full disk must not keep "destroy cluster" from running.
	_ = file.Truncate(0)
	_, _ = fmt.Fprintf(file, "process %d (%s)", os.Getpid(), command)
	return &lock{file}, nil
}

func (s store) acquire(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		holder, _ := io.ReadAll(file) // The message does without it.
		return &BusyError{Dir: s.root, Holder: string(holder)}
	}
	if err != nil {
		return s.failed("lock", lockFile, err)
	}
	// The last holder may have removed this file after we opened it.
	locked, lockedErr := file.Stat()
	current, currentErr := os.Stat(file.Name())
	if lockedErr != nil || currentErr != nil || !os.SameFile(locked, current) {
		return &BusyError{Dir: s.root}
	}
	return nil
}

// release removes the lock file, and stateDir if that leaves it empty. Whatever
// stays behind is harmless. Only the first call does anything.
func (l *lock) release() {
	if l.file == nil {
		return
	}
	_ = os.Remove(l.file.Name())
	_ = syscall.Rmdir(filepath.Dir(l.file.Name()))
	l.file.Close()
	l.file = nil
}
