package pki

import (
	"cmp"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// Ensure returns a copy of the set that satisfies the specs. It makes what is
// missing and re-issues a certificate that no longer matches its spec, but
// never replaces a key. A signer may come from the specs or from the set.
func (s Set) Ensure(ctx context.Context, specs []Spec, now time.Time) (Set, error) {
	work := newWorkshop(s, specs, now)
	work.startKeys(ctx, slices.DeleteFunc(slices.Clone(specs), func(spec Spec) bool { return s[spec.Name].Key != nil }))

	pairs, errs := make([]Pair, len(specs)), make([]error, len(specs))
	var all sync.WaitGroup
	for i, spec := range specs {
		all.Go(func() { pairs[i], errs[i] = work.pairs[spec.Name]() })
	}
	all.Wait()

	next := Set{}
	maps.Copy(next, s)
	for i, spec := range specs {
		if errs[i] != nil {
			return nil, errs[i]
		}
		next[spec.Name] = pairs[i]
	}
	return next, nil
}

// workshop holds keys and pairs by name, each as a function that does its work once, and for which later callers wait.
type workshop struct {
	have  Set
	keys  map[string]func() (crypto.Signer, error)
	pairs map[string]func() (Pair, error)
}

func newWorkshop(have Set, specs []Spec, now time.Time) workshop {
	w := workshop{have, map[string]func() (crypto.Signer, error){}, map[string]func() (Pair, error){}}
	for name, pair := range have {
		w.keys[name] = sync.OnceValues(pair.PrivateKey)
	}
	for _, spec := range specs {
		w.pairs[spec.Name] = sync.OnceValues(func() (Pair, error) { return w.complete(spec, now) })
	}
	return w
}

// startKeys makes keys side by side, and returns as soon as they leave a processor free. The last
// RSA key takes about as long as all the signatures together, so those are best made beside it.
func (w workshop) startKeys(ctx context.Context, specs []Spec) {
	processors := runtime.GOMAXPROCS(0)
	running, made := make(chan struct{}, 2*processors), make(chan struct{}, len(specs))
	for _, spec := range specs {
		key := sync.OnceValues(func() (crypto.Signer, error) {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return newKey(spec.Key)
		})
		w.keys[spec.Name] = key
		running <- struct{}{}
		go func() {
			_, _ = key() // Its pair reports the error.
			<-running
			made <- struct{}{}
		}()
	}
	for range len(specs) - (processors - 1) {
		<-made
	}
}

// complete gives a pair the key and the certificate that it lacks.
func (w workshop) complete(spec Spec, now time.Time) (Pair, error) {
	pair := w.have[spec.Name]
	if pair.Key == nil {
		key, err := w.keys[spec.Name]()
		if err != nil {
			return pair, err
		}
		// This writes PKCS #1 or SEC 1, the forms that OpenShift's programs are known to read.
		if pair.Key, err = keyutil.MarshalPrivateKeyToPEM(key); err != nil {
			return pair, err
		}
	}
	if spec.Lifetime == 0 {
		return pair, nil
	}
	issuer, err := w.issuer(spec)
	if err == nil && !spec.satisfiedBy(pair, issuer) {
		pair.Cert, err = w.sign(spec, issuer, now)
	}
	return pair, err
}

// issuer returns the certificate of a spec's signer, or nil for an authority.
func (w workshop) issuer(spec Spec) (*x509.Certificate, error) {
	if spec.Signer == "" {
		return nil, nil
	}
	signer, known := w.have[spec.Signer]
	if pending, wanted := w.pairs[spec.Signer]; wanted {
		var err error
		if signer, err = pending(); err != nil {
			return nil, err
		}
	} else if !known {
		return nil, fmt.Errorf("cannot issue the certificate %s without its signer %s", spec.Name, spec.Signer)
	}
	return signer.Certificate()
}

func (w workshop) sign(spec Spec, issuer *x509.Certificate, now time.Time) ([]byte, error) {
	template := spec.template(now)
	subjectKey, subjectErr := w.keys[spec.Name]()
	signerKey, signerErr := w.keys[cmp.Or(spec.Signer, spec.Name)]()
	if err := cmp.Or(subjectErr, signerErr); err != nil {
		return nil, fmt.Errorf("cannot issue the certificate %s: %w", spec.Name, err)
	}
	der, err := x509.CreateCertificate(rand.Reader, template, cmp.Or(issuer, template), subjectKey.Public(), signerKey)
	return encode("CERTIFICATE", der), err
}
