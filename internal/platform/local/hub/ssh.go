package hub

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"slipway/internal/platform/local/image"
)

const handshakeTimeout = 30 * time.Second

// NewSSHKey makes a private key in OpenSSH's format.
func NewSSHKey() ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), nil
}

// ReadSSHKey reads a key that NewSSHKey made.
func ReadSSHKey(path string) (ssh.Signer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ssh.ParsePrivateKey(data)
}

// SSH logs in to a running node as core. We made its host key, so there is none to take on trust.
func (d Dir) SSH(ctx context.Context, node string) (*ssh.Client, error) {
	key, err := ReadSSHKey(d.Path(KeyFile))
	if err != nil {
		return nil, err
	}
	hostKey, err := ReadSSHKey(d.Path(DiskOf(node).Seed(), image.HostKey))
	if err != nil {
		return nil, err
	}
	conn, err := d.dial(ctx, DiskOf(node).SSHSocket())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	session, channels, requests, err := ssh.NewClientConn(conn, node, &ssh.ClientConfig{
		User:              "core",
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(key)},
		HostKeyCallback:   ssh.FixedHostKey(hostKey.PublicKey()),
		HostKeyAlgorithms: []string{hostKey.PublicKey().Type()},
	})
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(session, channels, requests), nil
}
