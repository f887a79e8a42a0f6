package workdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

func (s store) damaged(name, problem string) error {
	return fmt.Errorf("%s %s, so nothing was changed; restore %s from a backup, or copy install-config.yaml to a new directory and start again",
		s.path(name), problem, s.path(stateDir))
}

func (s store) overtaken() error {
	return fmt.Errorf("another command changed %s meanwhile; run this one again", s.root)
}

func (s store) failed(verb, name string, err error) error {
	return fmt.Errorf("cannot %s %s: %w%s", verb, s.path(name), cause(err), remedy(err))
}

// remedy is the end of a sentence about a failure that the user can put right.
func remedy(err error) string {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "; run this as the directory's owner, or change the permissions"
	case errors.Is(err, syscall.EROFS):
		return "; copy the whole directory to a place that you can write to"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "; free some space"
	case errors.Is(err, errNotRegular), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ELOOP):
		return "; move what is in its place elsewhere"
	default:
		return ""
	}
}

// cause strips a system call's error of the call's name and of our scratch paths.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

func (s store) unfinished(name string, err error) error {
	return fmt.Errorf("%w; once that is put right, the next command finishes this one's changes", s.failed("write", name, err))
}
