package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/semaphore"

	"slipway/internal/wait"
)

const (
	// sessions leaves two of sshd's default MaxSessions for those that are ending.
	sessions = 8
	// sessionRetry is the wait for a host that has yet to free an ended session, or that allows fewer.
	sessionRetry = 20 * time.Millisecond
	// longestComplaint bounds what is kept of a command's standard error.
	longestComplaint = 4 << 10
	// timedOut is the exit status of timeout(1).
	timedOut = 124
)

// Command is a program and its arguments, which no shell interprets.
type Command struct {
	Args []string
	// Root runs it under sudo.
	Root bool
	// WithErrors mixes its standard error into its output.
	WithErrors bool
	// Gzip compresses its output.
	Gzip bool
	// IfExists, if set, is a path without which it does nothing, and succeeds.
	IfExists string
	// AlsoFine is an exit status besides zero that means success.
	AlsoFine int
}

// Line is the command for the user's shell. The host ends it after the limit, so nothing is left running.
func (c Command) Line(limit time.Duration) string {
	seconds := strconv.Itoa(int(math.Ceil(limit.Seconds())))
	line := "timeout --kill-after=5 " + seconds + " " + shellescape.QuoteCommand(c.Args)
	if c.Root {
		line = "sudo --non-interactive " + line
	}
	if c.WithErrors {
		line += " 2>&1"
	}
	if c.Gzip {
		line += " | gzip --fast"
	}
	if c.IfExists != "" {
		line = "test ! -e " + shellescape.Quote(c.IfExists) + " || " + line
	}
	return "set -o pipefail; export LC_ALL=C; " + line
}

// Shell runs commands on one host, as many at once as it allows.
type Shell struct {
	client *ssh.Client
	// spare is a second connection, made when the first is lost.
	spare func() (*ssh.Client, error)
	slots *semaphore.Weighted
	// heard notes that the host has sent something.
	heard signOfLife
}

// NewShell takes a client that has logged in, and a way to log in again, which is used at most once.
func NewShell(client *ssh.Client, again func() (*ssh.Client, error)) *Shell {
	return &Shell{client: client, spare: sync.OnceValues(again), slots: semaphore.NewWeighted(sessions)}
}

// Run gives a command's output to read. The output ends in an error if the command fails, or takes
// longer than the limit from its turn; read is called even if it cannot start. Run returns read's error.
func (s *Shell) Run(ctx context.Context, command Command, limit time.Duration, read func(io.Reader) error) error {
	output, input := io.Pipe()
	defer output.Close()
	if s.slots.Acquire(ctx, 1) != nil {
		input.CloseWithError(context.Cause(ctx))
		return read(output)
	}
	defer s.slots.Release(1)
	tooSlow := fmt.Errorf("%s did not finish within %s", command.Args[0], limit.Round(time.Millisecond))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	// A host that has stopped answering never ends the session, so the reader is not left to wait for that.
	context.AfterFunc(ctx, func() { input.CloseWithError(context.Cause(ctx)) })
	go func() {
		var complaint head
		err := s.execute(ctx, command.Line(limit), input, &complaint)
		if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
			switch status := exit.ExitStatus(); status {
			case command.AlsoFine:
				err = nil
			case timedOut:
				err = tooSlow
			default:
				err = fmt.Errorf("%s exited with status %d%s", command.Args[0], status, complaint.suffix())
			}
		}
		input.CloseWithError(err)
	}()
	return read(output)
}

var errLost = errors.New("the connection was lost")

// execute tries the spare connection for a command that lost the first before it had printed anything.
func (s *Shell) execute(ctx context.Context, line string, stdout, stderr io.Writer) error {
	var printed head
	err := executeOn(ctx, s.client, line, io.MultiWriter(&printed, &s.heard, stdout), stderr)
	if !errors.Is(err, errLost) || len(printed.text) > 0 {
		return err
	}
	spare, err := s.spare()
	if err != nil {
		return errLost
	}
	return executeOn(ctx, spare, line, stdout, stderr)
}

func executeOn(ctx context.Context, client *ssh.Client, line string, stdout, stderr io.Writer) error {
	session, err := open(ctx, client)
	if err != nil {
		return err
	}
	defer session.Close()
	defer context.AfterFunc(ctx, func() { session.Close() })()
	session.Stdout, session.Stderr = stdout, stderr
	err = session.Run(line)
	if _, exited := errors.AsType[*ssh.ExitError](err); err == nil || exited {
		return err
	}
	return lost(ctx)
}

func open(ctx context.Context, client *ssh.Client) (*ssh.Session, error) {
	for {
		session, err := client.NewSession()
		if err == nil {
			return session, nil
		} else if _, refused := errors.AsType[*ssh.OpenChannelError](err); !refused {
			return nil, lost(ctx)
		}
		if err := wait.Sleep(ctx, sessionRetry); err != nil {
			return nil, err
		}
	}
}

// lost explains a session that ended without an exit status. It is never io.EOF, which would pass for the output's end.
func lost(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errLost
}

// head keeps the start of what is written to it.
type head struct{ text []byte }

func (h *head) Write(data []byte) (int, error) {
	h.text = append(h.text, data[:min(len(data), longestComplaint-len(h.text))]...)
	return len(data), nil
}

// suffix gives the whole lines, since one that was cut may end in half a secret.
func (h *head) suffix() string {
	lines := bytes.TrimSpace(h.text[:bytes.LastIndexByte(h.text, '\n')+1])
	if len(lines) == 0 {
		return ""
	}
	return ": " + string(lines)
}
