// Package kube is a small client for the Kubernetes API. It leaves out
// client-go's typed clients, whose types every command would register at start-up.
package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	requestTimeout = 20 * time.Second
	unusable       = "cannot use %s: %w; restore it as it was written"
)

// Client calls one cluster. Its errors can be told apart with k8s.io/apimachinery/pkg/api/errors.
type Client struct {
	// Server is the API's URL.
	Server string
	rest   rest.Interface
}

// Open makes a client from a kubeconfig file.
func Open(kubeconfig string) (*Client, error) { return OpenAt(kubeconfig, "") }

// OpenAt is Open for another of the cluster's servers than the file names.
func OpenAt(kubeconfig, server string) (*Client, error) {
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}
	overrides := &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server}}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf(unusable, kubeconfig, err)
	}
	config = dynamic.ConfigFor(config)
	config.QPS, config.Timeout = -1, requestTimeout // callers pace themselves
	config.WarningHandler = warningLogger{}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf(unusable, kubeconfig, err)
	}
	return &Client{Server: config.Host, rest: client}, nil
}

// Get reads the object or list at a path.
func Get[T any](ctx context.Context, client *Client, path string) (T, error) {
	var object T
	result := client.rest.Get().RequestURI(path).MaxRetries(0).Do(ctx)
	if err := result.Error(); err != nil {
		return object, cause(err)
	}
	body, _ := result.Raw() // its error was seen above
	return object, json.Unmarshal(body, &object)
}

// Check returns nil if a path can be read.
func (c *Client) Check(ctx context.Context, path string) error {
	return cause(c.rest.Get().RequestURI(path).MaxRetries(0).Do(ctx).Error())
}

// Watch calls changed for each object of a list, and then for each change. It
// returns nil when the request's time is up, and is meant to be called again.
func (c *Client) Watch(ctx context.Context, list string, changed func()) error {
	stream, err := c.rest.Get().RequestURI(list).Param("watch", "true").Timeout(requestTimeout - time.Second).MaxRetries(0).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); events.More(); changed() {
		if err := events.Decode(&struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

// Create adds an object to the collection at a path.
func Create[T any](ctx context.Context, client *Client, path string, object T) error {
	return send(ctx, client.rest.Post().SetHeader("Content-Type", "application/json"), path, object)
}

// Update replaces the object at a path, unless it has changed since it was read.
func Update[T any](ctx context.Context, client *Client, path string, object T) error {
	return send(ctx, client.rest.Put().SetHeader("Content-Type", "application/json"), path, object)
}

// Put makes a path hold the object, whether or not there is one.
func Put[T any](ctx context.Context, client *Client, objectPath string, object T) error {
	err := Update(ctx, client, objectPath, object)
	if apierrors.IsNotFound(err) {
		return Create(ctx, client, path.Dir(objectPath), object)
	}
	return err
}

// Patch merges fields into the object at a path.
func Patch[T any](ctx context.Context, client *Client, path string, fields T) error {
	return send(ctx, client.rest.Patch(types.MergePatchType), path, fields)
}

func send[T any](ctx context.Context, request *rest.Request, path string, object T) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return cause(request.AbsPath(path).Body(body).Do(ctx).Error())
}

// cause drops the URL and the addresses that Go puts before the reason for a failed call. Callers name the server.
func cause(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("%s does not resolve: %s", lookup.Name, lookup.Err)
	}
	if connection, ok := errors.AsType[*net.OpError](err); ok {
		return connection.Err
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}

type warningLogger struct{}

func (warningLogger) HandleWarningHeader(_ int, _, text string) {
	slog.Warn("The API server warns: " + text)
}
