package gather

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"slipway/internal/gather/remote"
)

// ownAPIServer is where the bootstrap host and each master run one, behind no load balancer.
const ownAPIServer = "localhost:6443"

// api is one way to a cluster's API.
type api struct {
	server    string
	transport *http.Transport
}

// findAPI returns whichever answers first: a host's own API server, over SSH, or the kubeconfig's, from here.
func (r *run) findAPI(ctx context.Context, hosts fleet) (api, error) {
	kubeconfig, err := r.kubeconfig(ctx, hosts.bootstrap)
	if err != nil {
		return api{}, err
	}
	direct, err := newAPI(kubeconfig)
	if err != nil {
		return api{}, err
	}
	names, ways := []string{direct.server}, []func(context.Context) (api, error){r.probe(direct)}
	for _, h := range append([]*host{hosts.bootstrap}, hosts.masters...) {
		if h == nil {
			continue
		}
		names = append(names, "on "+h.dir)
		ways = append(ways, func(ctx context.Context) (api, error) {
			if err := h.await(ctx); err != nil {
				return api{}, err
			}
			return r.probe(direct.on(h))(ctx)
		})
	}
	found, errs := first(ctx, api.close, ways...)
	if errs == nil {
		return found, nil
	}
	for i, err := range errs {
		names[i] += ": " + err.Error()
	}
	return api{}, fmt.Errorf("no API server answers (%s)", strings.Join(names, "; "))
}

func (r *run) kubeconfig(ctx context.Context, bootstrap *host) (text []byte, err error) {
	if r.Kubeconfig != nil {
		return r.Kubeconfig, nil
	}
	if bootstrap == nil || bootstrap.await(ctx) != nil {
		return nil, errors.New("the install directory has no auth/kubeconfig")
	}
	command := remote.Command{Args: []string{"cat", "/opt/openshift/auth/kubeconfig"}, Root: true}
	err = bootstrap.shell.Run(ctx, command, r.Limits.Source, func(output io.Reader) (err error) {
		text, err = io.ReadAll(capped(output, 1<<20))
		return err
	})
	return text, err
}

// newAPI takes only the address and the certificates. A kubeconfig can also name programs to run, and this one may come from a host.
func newAPI(kubeconfig []byte) (api, error) {
	unusable := errors.New("the kubeconfig lacks a server or the administrator's certificate")
	config, err := clientcmd.Load(kubeconfig)
	if err != nil || config.Contexts[config.CurrentContext] == nil {
		return api{}, unusable
	}
	current := config.Contexts[config.CurrentContext]
	cluster, user := config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil {
		return api{}, unusable
	}
	pair, err := tls.X509KeyPair(user.ClientCertificateData, user.ClientKeyData)
	if err != nil {
		return api{}, unusable
	}
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(cluster.CertificateAuthorityData)
	return api{cluster.Server, &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		TLSClientConfig: &tls.Config{RootCAs: trusted, Certificates: []tls.Certificate{pair}},
	}}, nil
}

// on goes to a host's own API server, which must still have a certificate for the API's name.
func (a api) on(h *host) api {
	transport := &http.Transport{
		ForceAttemptHTTP2: true, TLSClientConfig: a.transport.TLSClientConfig.Clone(),
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return h.dial(ctx, network, ownAPIServer)
		},
	}
	return api{a.server, transport}
}

// probe reads from etcd, since an API server that has lost it still tells its version.
func (r *run) probe(a api) func(context.Context) (api, error) {
	return func(ctx context.Context) (api, error) {
		ctx, cancel := within(ctx, r.Limits.Connect)
		defer cancel()
		body, err := a.get(ctx, "/api/v1/namespaces?limit=1", wholeObjects)
		if err != nil {
			a.close()
			return a, explain(ctx, err)
		}
		return a, body.Close()
	}
}

// What to ask a list for.
const (
	wholeObjects = "application/json"
	metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

var errNotServed = errors.New("the API does not have this kind")

func (a api) get(ctx context.Context, path, accept string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(a.server, "/")+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	response, err := a.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	} else if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, errNotServed
	}
	return nil, errors.New("the API answered " + response.Status)
}

func (a api) close() { a.transport.CloseIdleConnections() }
