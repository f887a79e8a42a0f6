package openshift_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"slipway/internal/release"
	"slipway/internal/testutil"
	"slipway/internal/testutil/apiserver"
)

// definition is a CustomResourceDefinition that takes any fields, status included.
func definition(kind, group string) []byte {
	return fmt.Appendf(nil, `{"metadata": {"name": "%[1]ss.%[3]s"}, "spec": {"group": "%[3]s", "scope": "Cluster",
		"names": {"kind": "%[2]s", "plural": "%[1]ss"}, "versions": [{"name": "v1", "served": true, "storage": true,
		"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`, strings.ToLower(kind), kind, group)
}

// TestRequestsToARealAPIServer has kubectl, on which oc is built, in the place of the stand-in.
func TestRequestsToARealAPIServer(t *testing.T) {
	t.Parallel()
	testutil.Program(t, "openssl")
	kubectl, err := os.ReadFile(testutil.Program(t, "kubectl"))
	n, server := bootstrapNode(t, settings(release.Default)), apiserver.Start(t)
	n.check(err)
	server.InstallCRDs(t, definition("ClusterVersion", "config.openshift.io"),
		definition("Infrastructure", "config.openshift.io"), definition("KubeAPIServer", "operator.openshift.io"))
	kubeconfig, err := os.ReadFile(server.Kubeconfig)
	n.check(err)
	scenario, err := os.ReadFile("testdata/real-api")
	n.check(err)

	n.sharedNetwork = true
	n.check(os.Remove(n.path("/test/bin/oc")))
	n.write("/test/bin/oc", "#!/bin/bash\n[[ $1 != adm ]] || shift\nexec kubectl --cache-dir=/tmp/cache \"$@\"", 0o755)
	n.write("/test/bin/kubectl", string(kubectl), 0o755)
	n.write("/opt/openshift/auth/kubeconfig", string(kubeconfig), 0o600)
	n.mustRun(string(scenario))
}
