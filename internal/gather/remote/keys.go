package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

const (
	agentTimeout = 5 * time.Second
	largestKey   = 64 << 10
)

// Keys are those to log in with, in the order in which they are tried.
type Keys struct {
	keys []key
	// unusable says why there are no more.
	unusable []string
}

type key struct {
	ssh.Signer
	origin string
}

// LoadKeys takes the files that the user named, the cluster's generated key if there is
// one, the agent's keys and those in ~/.ssh. The agent is asked until the context ends.
func LoadKeys(ctx context.Context, files []string, generated []byte) (*Keys, error) {
	var k Keys
	inAgent, agentErr := agentKeys(ctx)
	for _, file := range files {
		signer, err := readKey(file)
		switch {
		case err == nil:
			k.add(key{signer, file})
		case errors.Is(err, errLocked) && len(inAgent) > 0:
			slog.Warn(fmt.Sprintf("The key %s has a passphrase, so it can be used only if your SSH agent holds it.", file))
			k.unusable = append(k.unusable, fmt.Sprintf("%s %s", file, err))
		default:
			return nil, fmt.Errorf("the key %s %w", file, err)
		}
	}
	if signer, err := ssh.ParsePrivateKey(generated); err == nil {
		k.add(key{signer, "the generated bootstrap key"})
	}
	k.add(inAgent...)
	if agentErr != nil {
		k.unusable = append(k.unusable, agentErr.Error())
	}
	k.addDefaults()
	return &k, nil
}

// add keeps each key once, since a host allows few tries.
func (k *Keys) add(keys ...key) {
	for _, next := range keys {
		if !slices.ContainsFunc(k.keys, func(have key) bool { return bytes.Equal(have.PublicKey().Marshal(), next.PublicKey().Marshal()) }) {
			k.keys = append(k.keys, next)
		}
	}
}

// addDefaults takes every key in ~/.ssh, whatever its name, as openshift-install does.
func (k *Keys) addDefaults() {
	home, err := os.UserHomeDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(filepath.Join(home, ".ssh")) // Many people have none.
	for _, entry := range entries {
		file := filepath.Join(home, ".ssh", entry.Name())
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if signer, err := readKey(file); err == nil {
			k.add(key{signer, file})
		} else if errors.Is(err, errLocked) {
			k.unusable = append(k.unusable, fmt.Sprintf("%s %s", file, err))
		}
	}
}

var errLocked = errors.New("has a passphrase; load it into an SSH agent with ssh-add")

// readKey's errors go on from the file's name.
func readKey(path string) (ssh.Signer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestKey))
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	signer, err := ssh.ParsePrivateKey(data)
	if err == nil {
		return signer, nil
	}
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, errLocked
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(data); err == nil {
		return nil, errors.New("is a public key; name its private half, usually the same file without .pub")
	}
	return nil, errors.New("is not a private key in OpenSSH's format or PEM; one on a security token works through an SSH agent")
}

func agentKeys(ctx context.Context) ([]key, error) {
	socket := os.Getenv("SSH_AUTH_SOCK")
	if socket == "" {
		return nil, nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, errors.New("the SSH agent is not running")
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	defer time.AfterFunc(agentTimeout, func() { conn.Close() }).Stop()
	signers, err := agent.NewClient(conn).Signers()
	if err != nil {
		return nil, errors.New("the SSH agent does not answer")
	} else if len(signers) == 0 {
		return nil, errors.New("the SSH agent has no keys")
	}
	keys := make([]key, len(signers))
	for i, signer := range signers {
		keys[i] = key{signer, "the agent's " + ssh.FingerprintSHA256(signer.PublicKey())}
	}
	return keys, nil
}

// refusal is the error for a host that took none of the keys.
func (k *Keys) refusal() error {
	tried := "there was none to try"
	if len(k.keys) > 0 {
		origins := make([]string, len(k.keys))
		for i, key := range k.keys {
			origins[i] = key.origin
		}
		tried = "tried " + strings.Join(origins, ", ")
	}
	return fmt.Errorf("%w for the user %s (%s); name the private half of the install-config's sshKey with --key",
		ErrNoKey, user, strings.Join(append([]string{tried}, k.unusable...), "; "))
}
