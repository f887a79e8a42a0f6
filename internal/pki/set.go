package pki

import (
	"maps"
	"time"
)

// Set holds pairs by the names of their specs.
type Set map[string]Pair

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
