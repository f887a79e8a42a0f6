package pki

import (
	"go.yaml.in/yaml/v4"
	"k8s.io/apimachinery/pkg/runtime"
	clientcmd "k8s.io/client-go/tools/clientcmd/api/v1"
)

// Kubeconfig says where an API server is and who to be there.
type Kubeconfig struct {
	Cluster string
	Server  string
	// TLSServerName is the name to expect in the server's certificate, if it is not the host in Server.
	TLSServerName string
	CA            []byte
	// User also names the context.
	User string
	Pair Pair
}

// YAML renders the file.
func (k Kubeconfig) YAML() ([]byte, error) {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&clientcmd.Config{
		APIVersion: "v1",
		Kind:       "Config",
		Clusters: []clientcmd.NamedCluster{{
			Name:    k.Cluster,
			Cluster: clientcmd.Cluster{Server: k.Server, TLSServerName: k.TLSServerName, CertificateAuthorityData: k.CA},
		}},
		AuthInfos: []clientcmd.NamedAuthInfo{{
			Name:     k.User,
			AuthInfo: clientcmd.AuthInfo{ClientCertificateData: k.Pair.Cert, ClientKeyData: k.Pair.Key},
		}},
		Contexts:       []clientcmd.NamedContext{{Name: k.User, Context: clientcmd.Context{Cluster: k.Cluster, AuthInfo: k.User}}},
		CurrentContext: k.User,
	})
	if err != nil {
		return nil, err
	}
	return yaml.Dump(tree, yaml.WithLineWidth(-1), yaml.WithQuotePreference(yaml.QuoteDouble))
}
