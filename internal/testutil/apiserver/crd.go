package apiserver

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
)

// InstallCRDs creates CustomResourceDefinitions from their JSON, and waits until each is served.
func (s *Server) InstallCRDs(tb testing.TB, definitions ...[]byte) {
	tb.Helper()
	client := discovery.NewDiscoveryClientForConfigOrDie(s.Config).RESTClient()
	created := make([]apiextensionsv1.CustomResourceDefinition, len(definitions))
	for i, data := range definitions {
		check(tb, json.Unmarshal(data, &created[i]))
		request := client.Post().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
		check(tb, request.SetHeader("Content-Type", "application/json").Body(data).Do(tb.Context()).Error())
	}
	for _, definition := range created {
		spec := definition.Spec
		err := wait.PollUntilContextTimeout(tb.Context(), 20*time.Millisecond, deadline, true, func(ctx context.Context) (bool, error) {
			return client.Get().AbsPath("/apis", spec.Group, spec.Versions[0].Name, spec.Names.Plural).Do(ctx).Error() == nil, nil
		})
		if err != nil {
			tb.Fatalf("%s was not served: %v", definition.Name, err)
		}
	}
}
