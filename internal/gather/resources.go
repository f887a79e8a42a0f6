package gather

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/gather/remote"
	"slipway/internal/kube"
)

// resources are the API's lists, by their names in the bundle.
var resources = [][2]string{
	{"apiservices", "/apis/apiregistration.k8s.io/v1/apiservices"},
	{"clusteroperators", "/apis/config.openshift.io/v1/clusteroperators"},
	{"clusterversion", "/apis/config.openshift.io/v1/clusterversions"},
	{"configmaps", "/api/v1/configmaps"},
	{"csr", kube.SigningRequests},
	{"endpoints", "/api/v1/endpoints"},
	{"etcd", "/apis/operator.openshift.io/v1/etcds"},
	{"events", "/api/v1/events"},
	{"kubeapiserver", "/apis/operator.openshift.io/v1/kubeapiservers"},
	{"kubecontrollermanager", "/apis/operator.openshift.io/v1/kubecontrollermanagers"},
	{"machineconfigpools", "/apis/machineconfiguration.openshift.io/v1/machineconfigpools"},
	{"machineconfigs", "/apis/machineconfiguration.openshift.io/v1/machineconfigs"},
	{"machines", "/apis/machine.openshift.io/v1beta1/machines"},
	{"namespaces", "/api/v1/namespaces"},
	{"nodes", kube.Nodes},
	{"openshiftapiserver", "/apis/operator.openshift.io/v1/openshiftapiservers"},
	{"pods", "/api/v1/pods"},
	{"rolebindings", "/apis/rbac.authorization.k8s.io/v1/rolebindings"},
	{"roles", "/apis/rbac.authorization.k8s.io/v1/roles"},
	{"services", "/api/v1/services"},
}

// collectResources also visits the masters that the API knows, if no others are known.
func (r *run) collectResources(ctx context.Context, hosts fleet) {
	defer r.ledger.begin("the API").end()
	api, err := r.findAPI(ctx, hosts)
	if err != nil {
		r.note(Missing, "resources", err)
		return
	}
	defer api.close()
	requests, cancel := within(ctx, r.Limits.Source)
	defer cancel()
	var all sync.WaitGroup
	defer all.Wait()
	for _, resource := range resources {
		all.Go(func() { r.collectList(requests, api, "resources/"+resource[0]+".json", resource[1]) })
	}
	all.Go(func() { r.collectSecretNames(requests, api) })
	if len(hosts.masters) == 0 && r.Platform.LocalLogin == nil {
		addresses, err := masterAddresses(requests, api)
		r.note(Missing, "control-plane", err)
		for _, address := range addresses {
			r.visitMaster(ctx, hosts.bootstrap, address, address)
		}
	}
}

func (r *run) collectList(ctx context.Context, api api, name, path string) {
	body, err := api.get(ctx, path, wholeObjects)
	switch {
	case err == nil:
		defer body.Close()
		r.store(name, body)
	case errors.Is(err, errNotServed) && r.Platform.LocalLogin != nil: // A local cluster has few of OpenShift's kinds.
	default:
		r.note(Missing, name, explain(ctx, err))
	}
}

// collectSecretNames never fetches the Secrets' data, and drops their annotations, which may hold a copy of it.
func (r *run) collectSecretNames(ctx context.Context, api api) {
	const name = "resources/secrets-names.txt"
	list, err := decodeList[metav1.PartialObjectMetadata](ctx, api, "/api/v1/secrets", metadataOnly)
	if err != nil {
		r.note(Missing, name, err)
		return
	}
	var names strings.Builder
	for _, secret := range list {
		fmt.Fprintln(&names, secret.Namespace, secret.Name)
	}
	r.store(name, strings.NewReader(names.String()))
}

func masterAddresses(ctx context.Context, api api) (addresses []remote.Address, err error) {
	nodes, err := decodeList[corev1.Node](ctx, api, kube.Nodes+"?labelSelector="+url.QueryEscape(kube.RoleLabel(masterRole)), wholeObjects)
	for _, node := range nodes {
		if i := slices.IndexFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return a.Type == corev1.NodeInternalIP }); i >= 0 {
			if ip, err := netip.ParseAddr(node.Status.Addresses[i].Address); err == nil {
				addresses = append(addresses, remote.AddressOf(ip.WithZone("")))
			}
		}
	}
	if err == nil && len(addresses) == 0 {
		err = errors.New("no master has joined the cluster; name them with --master")
	}
	return addresses, err
}

func decodeList[T any](ctx context.Context, api api, path, accept string) ([]T, error) {
	body, err := api.get(ctx, path, accept)
	if err != nil {
		return nil, explain(ctx, err)
	}
	defer body.Close()
	var list struct {
		Items []T `json:"items"`
	}
	text, err := io.ReadAll(capped(body, largestDocument))
	if err == nil && json.Unmarshal(text, &list) != nil {
		err = errors.New("the API's answer is not a list")
	}
	return list.Items, explain(ctx, err)
}
