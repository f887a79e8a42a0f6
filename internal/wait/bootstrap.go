package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway/internal/kube"
)

// BootstrapReport is the ConfigMap by which a bootstrap node says that it is
// done. OpenShift's only ever has the status "complete"; that of a local
// cluster also tells of progress and failure, with a message.
const (
	BootstrapReport = "/api/v1/namespaces/kube-system/configmaps/bootstrap"

	Progressing = "progressing"
	Complete    = "complete"
	Failed      = "failed"
)

// APIAnswers checks that the API server is up.
func APIAnswers(api *kube.Client) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := api.Check(ctx, "/version"); err != nil {
			return fmt.Errorf("the API does not answer: %w", err)
		}
		return nil
	}
}

// ForPath waits patiently until a kubeconfig's user can read a path of the API.
func ForPath(ctx context.Context, kubeconfig, path string) error {
	api, err := kube.Open(kubeconfig)
	if err != nil {
		return err
	}
	return For(ctx, Patiently(path, func(ctx context.Context) error { return api.Check(ctx, path) }))
}

// BootstrapComplete checks the bootstrap node's report.
func BootstrapComplete(api *kube.Client) func(context.Context) error {
	return func(ctx context.Context) error {
		report, err := kube.Get[corev1.ConfigMap](ctx, api, BootstrapReport)
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		switch message := report.Data["message"]; report.Data["status"] {
		case Complete:
			return nil
		case Failed:
			return Hopeless(errors.New("bootstrap failed: " + message))
		default:
			return errors.New(cmp.Or(message, "the bootstrap node has not reported yet"))
		}
	}
}
