package pki

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"slices"
	"time"
)

// template is the certificate that the spec asks for, valid from now.
func (s Spec) template(now time.Time) *x509.Certificate {
	cert := &x509.Certificate{
		Subject:               pkix.Name{CommonName: s.CommonName, Organization: s.Organizations},
		NotBefore:             now,
		NotAfter:              now.Add(s.Lifetime),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           s.Usage,
		BasicConstraintsValid: true,
		IsCA:                  s.Signer == "",
	}
	if s.Unit != "" {
		cert.Subject.OrganizationalUnit = []string{s.Unit}
	}
	if s.Key == RSA {
		cert.KeyUsage |= x509.KeyUsageKeyEncipherment
	}
	if cert.IsCA {
		cert.KeyUsage |= x509.KeyUsageCertSign
	}
	for _, host := range s.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			cert.IPAddresses = append(cert.IPAddresses, ip)
		} else {
			cert.DNSNames = append(cert.DNSNames, host)
		}
	}
	return cert
}

// satisfiedBy reports whether the pair's certificate is what the spec asks for, and comes from that signer.
func (s Spec) satisfiedBy(pair Pair, signer *x509.Certificate) bool {
	got, err := pair.Certificate()
	if err != nil {
		return false
	}
	if signer != nil && (!bytes.Equal(got.RawIssuer, signer.RawSubject) || !bytes.Equal(got.AuthorityKeyId, signer.SubjectKeyId)) {
		return false
	}
	want := s.template(got.NotBefore)
	return got.NotAfter.Equal(want.NotAfter) &&
		got.Subject.CommonName == want.Subject.CommonName &&
		sameNames(got.Subject.Organization, want.Subject.Organization) &&
		sameNames(got.Subject.OrganizationalUnit, want.Subject.OrganizationalUnit) &&
		sameNames(got.DNSNames, want.DNSNames) &&
		slices.EqualFunc(got.IPAddresses, want.IPAddresses, net.IP.Equal) &&
		slices.Equal(got.ExtKeyUsage, want.ExtKeyUsage)
}

// sameNames ignores order, which DER does not keep within a subject.
func sameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
