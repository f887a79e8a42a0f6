package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
)

// Pair is a private key and its certificate, both in PEM.
type Pair struct {
	Key  []byte `json:"key"`
	Cert []byte `json:"cert,omitempty"`
}

const damaged = "is missing or damaged; restore the install directory from a backup, or start again in a new one"

func newKey(keyType KeyType) (crypto.Signer, error) {
	switch keyType {
	case RSA:
		return rsa.GenerateKey(rand.Reader, 2048)
	case ECDSA:
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	default:
		return nil, fmt.Errorf("there is no key type %q", keyType)
	}
}

func encode(blockType string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der})
}

// PrivateKey parses the pair's key.
func (p Pair) PrivateKey() (crypto.Signer, error) {
	parsed, _ := ssh.ParseRawPrivateKey(p.Key)
	key, ok := parsed.(crypto.Signer)
	if !ok {
		return nil, errors.New("a stored key " + damaged)
	}
	return key, nil
}

// Certificate parses the pair's certificate.
func (p Pair) Certificate() (*x509.Certificate, error) {
	block, _ := pem.Decode(p.Cert)
	if block == nil {
		return nil, errors.New("a stored certificate " + damaged)
	}
	return x509.ParseCertificate(block.Bytes)
}

// PublicPEM returns the public half of the key.
func (p Pair) PublicPEM() ([]byte, error) {
	key, err := p.PrivateKey()
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKIXPublicKey(key.Public())
	return encode("PUBLIC KEY", der), err
}

// SSHAuthorizedKey returns the public half of the key as a line of authorized_keys, without the newline.
func (p Pair) SSHAuthorizedKey() (string, error) {
	key, err := p.PrivateKey()
	if err != nil {
		return "", err
	}
	public, err := ssh.NewPublicKey(key.Public())
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), nil
}
