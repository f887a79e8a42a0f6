package pki

import (
	"context"
	"crypto/x509"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Ensure returns a copy of the set that satisfies the specs. It makes what is
// missing and re-issues a certificate that no longer matches its spec, but
// never replaces a key. A signer may come from the specs or from the set.
func (s Set) Ensure(ctx context.Context, specs []Spec, now time.Time) (Set, error) {
	next, err := s.WithKeys(ctx, specs)
	if err != nil {
		return nil, err
	}
	for _, authorities := range []bool{true, false} {
		wanted := slices.DeleteFunc(slices.Clone(specs), func(spec Spec) bool { return spec.Lifetime == 0 || (spec.Signer == "") != authorities })
		if err := next.fill(ctx, wanted, func(spec Spec) (Pair, error) { return next.certify(spec, now) }); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// WithKeys returns a copy of the set with a key for each spec. It is the slow part of Ensure.
func (s Set) WithKeys(ctx context.Context, specs []Spec) (Set, error) {
	next := Set{}
	maps.Copy(next, s)
	missing := slices.DeleteFunc(slices.Clone(specs), func(spec Spec) bool { return s[spec.Name].Key != nil })
	return next, next.fill(ctx, missing, func(spec Spec) (Pair, error) {
		key, err := newKey(spec.Key)
		return Pair{Key: key}, err
	})
}

// fill makes the specs' pairs side by side, and only then changes the set.
func (s Set) fill(ctx context.Context, specs []Spec, pairFor func(Spec) (Pair, error)) error {
	pairs := make([]Pair, len(specs))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, spec := range specs {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			pairs[i], err = pairFor(spec)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, spec := range specs {
		s[spec.Name] = pairs[i]
	}
	return nil
}

func (s Set) certify(spec Spec, now time.Time) (pair Pair, err error) {
	pair = s[spec.Name]
	var issuer *x509.Certificate
	if spec.Signer != "" {
		if issuer, err = s[spec.Signer].Certificate(); err != nil {
			return pair, fmt.Errorf("cannot issue the certificate %s: its signer %s has no certificate", spec.Name, spec.Signer)
		}
	}
	if spec.satisfiedBy(pair, issuer) {
		return pair, nil
	}
	if template := spec.template(now); issuer == nil {
		pair.Cert, err = sign(template, template, pair, pair)
	} else {
		pair.Cert, err = sign(template, issuer, pair, s[spec.Signer])
	}
	if err != nil {
		return pair, fmt.Errorf("cannot issue the certificate %s: %w", spec.Name, err)
	}
	return pair, nil
}

// Bundle joins the certificates of the named pairs.
func (s Set) Bundle(names ...string) []byte {
	var bundle []byte
	for _, name := range names {
		bundle = append(bundle, s[name].Cert...)
	}
	return bundle
}

// DropAged returns a copy of the set without the certificates that are past
// half their life, and how many those were. Their keys stay, so what Ensure
// issues in their place is trusted wherever they were.
func (s Set) DropAged(now time.Time) (Set, int) {
	young, dropped := maps.Clone(s), 0
	for name, pair := range s {
		if cert, err := pair.Certificate(); err == nil && now.Sub(cert.NotBefore) > cert.NotAfter.Sub(now) {
			young[name] = Pair{Key: pair.Key}
			dropped++
		}
	}
	return young, dropped
}

// Deadline is when the first short-lived certificate expires: one that lasts less than a year.
// It is the zero time when there is none.
func (s Set) Deadline() time.Time {
	var first time.Time
	for _, pair := range s {
		cert, err := pair.Certificate()
		if err == nil && cert.NotAfter.Sub(cert.NotBefore) < Year && (first.IsZero() || cert.NotAfter.Before(first)) {
			first = cert.NotAfter
		}
	}
	return first
}
