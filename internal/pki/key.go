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

// newKey returns a private key in PEM: PKCS #1 or SEC 1, the forms that OpenShift's programs are known to read.
func newKey(keyType KeyType) ([]byte, error) {
	switch keyType {
	case RSA:
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			return nil, err
		}
		return encode("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)), nil
	case ECDSA:
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return nil, err
		}
		der, err := x509.MarshalECPrivateKey(key)
		return encode("EC PRIVATE KEY", der), err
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
		return nil, errors.New("a private key is missing or damaged")
	}
	return key, nil
}

// Certificate parses the pair's certificate.
func (p Pair) Certificate() (*x509.Certificate, error) {
	block, _ := pem.Decode(p.Cert)
	if block == nil {
		return nil, errors.New("a certificate is missing or damaged")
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
	signer, err := ssh.ParsePrivateKey(p.Key)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), nil
}
