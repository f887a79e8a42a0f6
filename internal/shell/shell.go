// Package shell connects the user's terminal, or pipes, to an SSH session.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/crypto/ssh"
	"golang.org/x/term"
)

// ExitStatus is that of a remote command that failed. The command has said why by itself.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("the command exited with status %d", int(s)) }

// Run executes a command line in the remote user's shell, or starts that shell when the line is empty.
func Run(ctx context.Context, client *ssh.Client, command string) error {
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	defer session.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()
	session.Stdin, session.Stdout, session.Stderr = os.Stdin, os.Stdout, os.Stderr

	if command != "" {
		err = session.Run(command)
	} else {
		err = login(session)
	}
	if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
		return ExitStatus(exit.ExitStatus())
	}
	if _, ok := errors.AsType[*ssh.ExitMissingError](err); ok {
		return errors.New("the node closed the connection")
	}
	return err
}

func login(session *ssh.Session) error {
	if terminal := int(os.Stdin.Fd()); term.IsTerminal(terminal) {
		restore, err := lendTerminal(session, terminal)
		if err != nil {
			return err
		}
		defer restore()
	}
	if err := session.Shell(); err != nil {
		return err
	}
	return session.Wait()
}

// lendTerminal lets the remote side handle every key, and tells it when the window's size changes.
func lendTerminal(session *ssh.Session, terminal int) (restore func(), err error) {
	width, height, err := term.GetSize(terminal)
	if err != nil {
		return nil, err
	}
	if err := session.RequestPty(cmp.Or(os.Getenv("TERM"), "xterm"), height, width, nil); err != nil {
		return nil, err
	}
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return nil, err
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			if width, height, err := term.GetSize(terminal); err == nil {
				_ = session.WindowChange(height, width) // fails only once the session is over
			}
		}
	}()
	return func() {
		signal.Stop(resized)
		close(resized)
		_ = term.Restore(terminal, state) // fails only once the terminal is gone
	}, nil
}
