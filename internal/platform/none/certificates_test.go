package none

import (
	"slices"
	"strings"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

func TestKeysThatMustBeRSAAndKeysThatStayHome(t *testing.T) {
	documents, _ := document.Parse("network.yaml", []byte(`{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster},
  spec: {clusterNetwork: [{cidr: "fd01::/48"}], serviceNetwork: ["fd02::/112", 172.30.0.0/16]}}`))
	specs, err := Platform{}.Certificates(platform.Cluster{Config: &installconfig.Config{}, Documents: documents})
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := pki.Set{}.Ensure(t.Context(), append(pki.Shared(pki.ECDSA, "api-int"), specs...), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	files, err := tlsFiles(pairs, specs)
	if err != nil {
		t.Fatal(err)
	}
	shipped := func(name string) bool {
		return slices.ContainsFunc(files, func(file ignition.File) bool { return file.Path == tlsDir+name+".key" })
	}

	for _, spec := range specs {
		// The operators go on signing with every signer whose key they are given.
		needsRSA := strings.HasSuffix(spec.Name, "-signer") && shipped(spec.Name) || spec.Name == serviceAccount || spec.Name == adminClient
		if (spec.Key == pki.RSA) != needsRSA {
			t.Errorf("%s is %s", spec.Name, spec.Key)
		}
	}
	for _, name := range []string{pki.RootCA, adminSigner, kubeletBootstrapSigner, bootstrapSSH} {
		if shipped(name) {
			t.Errorf("the key of %s is in tls/", name)
		}
	}
	if cert, err := pairs["kube-apiserver-service-network-server"].Certificate(); err != nil || cert.VerifyHostname("fd02::1") != nil {
		t.Error("the API's certificate lacks the primary family's service address")
	}
}
