package assets

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math/big"
	"strings"

	"golang.org/x/crypto/bcrypt"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// The administrator's credentials.
const (
	KubeconfigPath        = "auth/kubeconfig"
	KubeadminPasswordPath = "auth/kubeadmin-password"
)

// OpenShift refuses a shorter password, and bcrypt a longer one.
const minPassword, maxPassword = 23, 72

// Kubeadmin is the first user's password.
type Kubeadmin struct {
	Generated string `json:"generated"`
	// Effective differs from Generated when the user has written their own.
	Effective string `json:"effective"`
	Hash      []byte `json:"hash"`
}

type login struct {
	Kubeadmin
	changes []string
}

func (in Input) kubeadmin(context.Context) (login, error) {
	l := login{Kubeadmin: in.Stored.Secrets.Kubeadmin}
	l.Generated = cmp.Or(l.Generated, newPassword())
	file, err := in.mergeForIgnition(workdir.File{Path: KubeadminPasswordPath, Data: []byte(l.Generated), Secret: true, KeepEdits: true})
	password := strings.TrimRight(string(document.Portable(file.Data)), "\r\n")
	switch {
	case err != nil:
		return l, err
	case len(password) < minPassword || len(password) > maxPassword:
		return l, diag.List{{
			Position: diag.Position{File: KubeadminPasswordPath}, Severity: diag.Error,
			Problem: fmt.Sprintf("is not between %d and %d bytes long", minPassword, maxPassword), Fix: "correct it, or delete it to have the last one again",
		}}
	case password == l.Effective:
		return l, nil
	case l.Effective != "":
		l.changes = []string{"The kubeadmin Secret now follows " + KubeadminPasswordPath + ", which has changed."}
	}
	l.Effective = password
	l.Hash, err = bcrypt.GenerateFromPassword([]byte(password), l.cost())
	return l, err
}

// cost is the work factor of the hash, of which OpenShift accepts any. It slows the guessing of a
// password that a person chose. A generated one has 116 random bits, and cannot be guessed at any speed.
func (k Kubeadmin) cost() int {
	if k.Effective == k.Generated {
		return bcrypt.MinCost
	}
	return bcrypt.DefaultCost
}

// newPassword returns four groups of five letters and digits.
func newPassword() string {
	const readable = "23456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	password := []byte("xxxxx-xxxxx-xxxxx-xxxxx")
	for i, c := range password {
		if c != '-' {
			n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(readable)))) // This reader never fails.
			password[i] = readable[n.Int64()]
		}
	}
	return string(password)
}

func (in Input) kubeconfig(_ context.Context, share platform.Bootstrap) ([]byte, error) {
	data, err := pki.TrustToo(share.Kubeconfig, in.Stored.IngressCA)
	if err != nil {
		return nil, err
	}
	file, err := in.merge(workdir.File{Path: KubeconfigPath, Data: data, Secret: true})
	return file.Data, err
}
