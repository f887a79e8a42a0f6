package membership

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/netip"
	"testing"

	certificatesv1 "k8s.io/api/certificates/v1"

	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
)

type signingRequest struct {
	x509.CertificateRequest
	signer, user string
	joined       bool
}

func clientRequest() signingRequest {
	return signingRequest{
		x509.CertificateRequest{Subject: pkix.Name{CommonName: "system:node:worker-0", Organization: []string{"system:nodes"}}},
		certificatesv1.KubeAPIServerClientKubeletSignerName, nodeconfig.JoiningUser, false,
	}
}

func servingRequest() signingRequest {
	r := clientRequest()
	r.signer, r.user = certificatesv1.KubeletServingSignerName, r.Subject.CommonName
	r.joined = true
	r.DNSNames, r.IPAddresses = []string{"worker-0"}, []net.IP{{10, 213, 0, 20}}
	return r
}

func TestVet(t *testing.T) {
	cluster := plan.Plan{
		Masters: 1, Workers: 1, HostPrefix: 23,
		Machines: netip.MustParsePrefix("10.213.0.0/22"), Pods: netip.MustParsePrefix("10.128.0.0/14"),
	}
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	approved := func(r signingRequest) bool {
		der, err := x509.CreateCertificateRequest(nil, &r.CertificateRequest, key)
		if err != nil {
			t.Fatal(err)
		}
		_, objection := Vet(cluster, func(string) bool { return r.joined }, certificatesv1.CertificateSigningRequestSpec{
			Request: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}), SignerName: r.signer, Username: r.user,
		})
		return objection == nil
	}
	for _, good := range []func() signingRequest{clientRequest, servingRequest} {
		if !approved(good()) {
			t.Errorf("a kubelet's request to %s was refused", good().signer)
		}
		for fault, introduce := range map[string]func(*signingRequest){
			"an unexpected node":                  func(r *signingRequest) { r.Subject.CommonName = "system:node:worker-1" },
			"the bootstrap node":                  func(r *signingRequest) { r.Subject.CommonName = "system:node:bootstrap" },
			"not a node":                          func(r *signingRequest) { r.Subject.CommonName = "worker-0" },
			"another group":                       func(r *signingRequest) { r.Subject.Organization = []string{"system:nodes", "system:masters"} },
			"another requester":                   func(r *signingRequest) { r.user = "system:node:master-0" },
			"the joining credential, once joined": func(r *signingRequest) { r.user, r.joined = nodeconfig.JoiningUser, true },
			"another signer":                      func(r *signingRequest) { r.signer = certificatesv1.KubeAPIServerClientSignerName },
			"another name":                        func(r *signingRequest) { r.DNSNames = append(r.DNSNames, "kubernetes") },
			"another node's address":              func(r *signingRequest) { r.IPAddresses = append(r.IPAddresses, net.IP{10, 213, 0, 10}) },
		} {
			request := good()
			if introduce(&request); approved(request) {
				t.Errorf("a request to %s with %s was approved", good().signer, fault)
			}
		}
	}
}
