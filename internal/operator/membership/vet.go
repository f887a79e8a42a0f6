// Package membership decides which nodes may join a cluster, and what roles
// they get. The bootstrap node acts on it at first, and the operator from then on.
package membership

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"

	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
)

const nodeUserPrefix = "system:node:"

// Vet returns the member that a signing request is for, or why it must not be
// approved. Key usages are left to the signer, which enforces them for both kinds.
func Vet(cluster plan.Plan, joined func(node string) bool, spec certificatesv1.CertificateSigningRequestSpec) (plan.Node, error) {
	block, _ := pem.Decode(spec.Request)
	if block == nil {
		return plan.Node{}, errors.New("it is not PEM")
	}
	request, err := x509.ParseCertificateRequest(block.Bytes)
	if err != nil {
		return plan.Node{}, err
	}
	name, forNode := strings.CutPrefix(request.Subject.CommonName, nodeUserPrefix)
	node, expected := cluster.Node(name)
	if !forNode || !expected || node.Role == plan.Bootstrap || !slices.Equal(request.Subject.Organization, []string{"system:nodes"}) {
		return node, errors.New("it is not for one of the cluster's nodes")
	}

	var requester string
	var ownHosts []string
	switch spec.SignerName {
	case certificatesv1.KubeAPIServerClientKubeletSignerName:
		requester = nodeconfig.JoiningUser
		if joined(name) { // every node holds that credential
			return node, errors.New("the node has already joined")
		}
	case certificatesv1.KubeletServingSignerName:
		requester, ownHosts = request.Subject.CommonName, []string{node.Name, node.Address.String()}
	default:
		return node, errors.New("it is not for a kubelet's signer")
	}
	if spec.Username != requester {
		return node, errors.New("it does not come from " + requester)
	}
	hosts := slices.Concat(request.DNSNames, request.EmailAddresses)
	for _, address := range request.IPAddresses {
		hosts = append(hosts, address.String())
	}
	if len(request.URIs) > 0 || slices.ContainsFunc(hosts, func(host string) bool { return !slices.Contains(ownHosts, host) }) {
		return node, errors.New("it names a host that is not the node")
	}
	return node, nil
}

// Pending reports whether nobody has decided on a request.
func Pending(request *certificatesv1.CertificateSigningRequest) bool {
	return len(request.Status.Conditions) == 0
}

// Approve marks a request that Vet has passed.
func Approve(request *certificatesv1.CertificateSigningRequest, node plan.Node) {
	request.Status.Conditions = []certificatesv1.CertificateSigningRequestCondition{{
		Type: certificatesv1.CertificateApproved, Status: corev1.ConditionTrue,
		Reason: "ExpectedNode", Message: "The cluster expects " + node.Name + ".",
	}}
}
