package openshift

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/cert"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

const (
	ingressCAPath = "/api/v1/namespaces/openshift-config-managed/configmaps/default-ingress-cert"
	consolePath   = "/apis/route.openshift.io/v1/namespaces/openshift-console/routes/console"
)

// IngressCA returns the PEM certificates that vouch for the cluster's routes, the login page among them.
func (c Cluster) IngressCA(ctx context.Context) (bundle []byte, err error) {
	err = wait.For(ctx, wait.Condition{Goal: "the ingress CA", Limit: 2 * time.Minute, Interval: interval, Check: func(ctx context.Context) error {
		configMap, err := kube.Get[corev1.ConfigMap](ctx, c.API, ingressCAPath)
		if err != nil {
			return err
		}
		bundle = []byte(configMap.Data["ca-bundle.crt"])
		if _, err := cert.ParseCertsPEM(bundle); err != nil {
			return wait.Hopeless(errors.New("the ConfigMap openshift-config-managed/default-ingress-cert holds no certificates under ca-bundle.crt"))
		}
		return nil
	}})
	return bundle, err
}

type route struct {
	Status struct {
		Ingress []struct {
			Host       string
			Conditions []struct{ Type, Status string }
		}
	}
}

// ConsoleURL waits for a router to admit the web console. It is empty for a cluster without one.
func (c Cluster) ConsoleURL(ctx context.Context) (url string, err error) {
	// The cluster works without it, so no --timeout makes this wait longer.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	err = wait.For(ctx, wait.Condition{Goal: "the web console", Interval: interval, Check: func(ctx context.Context) error {
		console, err := kube.Get[route](ctx, c.API, consolePath)
		if apierrors.IsNotFound(err) {
			return nil
		}
		for _, ingress := range console.Status.Ingress {
			for _, condition := range ingress.Conditions {
				if condition.Type == "Admitted" && condition.Status == "True" {
					url = "https://" + ingress.Host
					return nil
				}
			}
		}
		return cmp.Or(err, errors.New("no router has admitted its route"))
	}})
	return url, err
}
