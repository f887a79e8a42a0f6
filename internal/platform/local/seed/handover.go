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

// The objects in which the seed passes from the bootstrap node to the operator.
const (
	Namespace = manifests.MachineConfigNamespace
	// PlanName is a ConfigMap's, and PoolsName a Secret's. Each has its JSON under Key.
	PlanName  = "slipway-plan"
	PoolsName = "slipway-pools"
	Key       = "json"

	// PlanPath is the ConfigMap's in the API.
	PlanPath = "/api/v1/namespaces/" + Namespace + "/configmaps/" + PlanName
)

// PublishPlan tells the operator which nodes to expect.
func PublishPlan(ctx context.Context, api *kube.Client, shape plan.Plan) error {
	data, _ := json.Marshal(shape) // plain data
	return kube.Put(ctx, api, PlanPath, corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: PlanName}, Data: map[string]string{Key: string(data)}})
}

// PoolsSecret holds what the operator's config server needs besides the rendered configs.
func PoolsSecret(pools map[plan.Role]Pool) *corev1.Secret {
	data, _ := json.Marshal(pools) // plain data
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: PoolsName},
		Data:       map[string][]byte{Key: data},
	}
}
