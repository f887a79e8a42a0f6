package workdir

import (
	"bytes"
	"context"
	"os"
)

// peek is load for a process that does not hold the lock.
func (s store) peek(ctx context.Context) (stored, error) {
	if err := s.check(); err != nil {
		return stored{}, err
	}
	for {
		if err := s.awaitCommit(ctx); err != nil {
			return stored{}, err
		}
		before := s.stamp()
		loaded, err := s.load()
		// A commit that lands between reading the record and its bases looks like damage.
		if err == nil || bytes.Equal(before, s.stamp()) {
			return loaded, err
		}
	}
}

// stamp changes with every commit.
func (s store) stamp() []byte {
	data, _ := os.ReadFile(s.path(stateFile)) // Absence is a stamp too, and load reports the rest.
	return data
}

// awaitCommit lets a commit in progress end, or finishes it if its process is dead.
func (s store) awaitCommit(ctx context.Context) error {
	return retryWhileBusy(ctx, func() error {
		if !exists(s.path(commitDir)) {
			return nil
		}
		lock, err := s.tryLock("finishing an interrupted command")
		if err != nil {
			return err
		}
		defer lock.release()
		_, err = s.recover()
		return err
	})
}
