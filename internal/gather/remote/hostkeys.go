package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"slipway/internal/workdir"
)

// HostKeys is the path of a file, in OpenSSH's format, with the key that each host had when it was first used.
type HostKeys string

// check refuses a key other than the recorded one, and reports whether there is a record.
func (h HostKeys) check(address Address, key ssh.PublicKey) (recorded bool, err error) {
	verify, err := knownhosts.New(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("cannot read the record of host keys; delete %s: %w", h, err)
	}
	err = verify(address.hostPort(), &net.TCPAddr{}, key)
	mismatch, ok := errors.AsType[*knownhosts.KeyError](err)
	switch {
	case !ok:
		return true, err
	case len(mismatch.Want) == 0:
		return false, nil
	default:
		return true, fmt.Errorf("%w to %s; if the machine was reinstalled, delete line %d of %s and run the command again",
			ErrHostKey, ssh.FingerprintSHA256(key), mismatch.Want[0].Line, h)
	}
}

func (h HostKeys) record(address Address, key ssh.PublicKey) error {
	file, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	workdir.InheritOwner(string(h))
	_, err = fmt.Fprintln(file, knownhosts.Line([]string{address.hostPort()}, key))
	return errors.Join(err, file.Close())
}
