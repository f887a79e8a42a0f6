//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

// awaitPods returns once a number of system pods are Ready.
func awaitPods(ctx context.Context, api *kube.Client, want int) error {
	return wait.For(ctx, wait.Patiently("the system pods", func(ctx context.Context) error {
		pods, err := kube.Get[corev1.PodList](ctx, api, "/api/v1/namespaces/kube-system/pods")
		if ready := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !kube.PodReady(pod) }); err == nil && len(ready) < want {
			err = fmt.Errorf("%d of %d are Ready", len(ready), want)
		}
		return err
	}))
}
