package gather

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"golang.org/x/crypto/ssh"

	"slipway/internal/gather/remote"
)

// login is one way to get into a host.
type login func(context.Context) (*ssh.Client, error)

func (r *run) bounded(enter login) login {
	return func(ctx context.Context) (*ssh.Client, error) {
		ctx, cancel := within(ctx, r.Limits.Connect)
		defer cancel()
		client, err := enter(ctx)
		return client, explain(ctx, err)
	}
}

func (r *run) directly(address remote.Address) login {
	return r.bounded(func(ctx context.Context) (*ssh.Client, error) {
		return r.Login.To(ctx, address, new(net.Dialer).DialContext)
	})
}

// through uses a jump host, which carries the connection and sees neither keys nor logs.
func (r *run) through(jump *host, address remote.Address) login {
	return func(ctx context.Context) (*ssh.Client, error) {
		if err := jump.await(ctx); err != nil {
			return nil, err
		}
		return r.bounded(func(ctx context.Context) (*ssh.Client, error) { return r.Login.To(ctx, address, jump.dial) })(ctx)
	}
}

// preferably gives the jump host a head start, so that one which hangs costs the masters little.
func (r *run) preferably(jumping, direct login) login {
	return func(ctx context.Context) (*ssh.Client, error) {
		failed := make(chan struct{})
		client, errs := first(ctx, func(loser *ssh.Client) { loser.Close() },
			func(ctx context.Context) (*ssh.Client, error) {
				client, err := jumping(ctx)
				if err != nil {
					close(failed)
				}
				return client, err
			},
			func(ctx context.Context) (*ssh.Client, error) {
				select {
				case <-ctx.Done():
					return nil, context.Cause(ctx)
				case <-failed:
				case <-time.After(r.Limits.patience()):
				}
				return direct(ctx)
			})
		if errs == nil {
			return client, nil
		}
		return nil, bestReason(errs[0], errs[1])
	}
}

// bestReason prefers what a master said itself to a failure to get that far.
func bestReason(jumping, direct error) error {
	switch {
	case errors.Is(jumping, remote.ErrNoKey), errors.Is(jumping, remote.ErrHostKey):
		return jumping
	case errors.Is(direct, remote.ErrNoKey), errors.Is(direct, remote.ErrHostKey), errors.Is(jumping, errHostDown):
		return direct
	default:
		return fmt.Errorf("through the bootstrap host: %w; directly: %w", jumping, direct)
	}
}
