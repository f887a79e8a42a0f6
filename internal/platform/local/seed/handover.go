package seed

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/kube"
	"slipway/internal/manifests"
	"slipway/internal/platform/local/plan"
)

// The objects in which the seed passes from the bootstrap node to the operator. The pools come once all
// else that it reads is there, so that it can fill its caches. It takes over when the plan follows.
const (
	Namespace = manifests.MachineConfigNamespace
	// PlanName is a ConfigMap's, and PoolsName a Secret's. Each has its JSON under Key.
	PlanName  = "slipway-plan"
	PoolsName = "slipway-pools"
	Key       = "json"

	planPath = "/api/v1/namespaces/" + Namespace + "/configmaps/" + PlanName
	// PoolsPath is the Secret's in the API.
	PoolsPath = "/api/v1/namespaces/" + Namespace + "/secrets/" + PoolsName
)

// PublishPlan tells the operator which nodes to expect.
func PublishPlan(ctx context.Context, api *kube.Client, shape plan.Plan) error {
	data, _ := json.Marshal(shape) // plain data
	return kube.Put(ctx, api, planPath, corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: PlanName}, Data: map[string]string{Key: string(data)}})
}

// PublishPools gives the operator's config server what it needs besides the rendered configs.
func PublishPools(ctx context.Context, api *kube.Client, pools map[plan.Role]Pool) error {
	data, _ := json.Marshal(pools) // plain data
	return kube.Put(ctx, api, PoolsPath, corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: PoolsName}, Data: map[string][]byte{Key: data}})
}
