package cloud

import (
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// RootCredential is the Secret from which the cloud credential operator serves all other operators.
type RootCredential struct {
	Name string
	Data map[string][]byte
}

// Manifests hands the credential to the cluster. In manual mode the user brings each operator's own, so it is left out.
func (r RootCredential) Manifests(config *installconfig.Config) []manifests.Manifest {
	reader := manifests.Manifest{Path: "openshift/99_role-cloud-creds-secret-reader.yaml", Object: &rbacv1.Role{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role"},
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: string(config.Platform.Name()) + "-creds-secret-reader"},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: []string{r.Name}, Verbs: []string{"get"}}},
	}}
	if config.CredentialsMode == installconfig.CredentialsManual {
		return []manifests.Manifest{reader}
	}
	return []manifests.Manifest{manifests.Secret("openshift/99_cloud-creds-secret.yaml", metav1.NamespaceSystem, r.Name, r.Data), reader}
}
