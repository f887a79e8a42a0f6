package bootkube

import (
	"context"

	"slipway/internal/kube"
	"slipway/internal/manifests"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
	"slipway/internal/wait"
)

// firstAPI returns a client for whichever master answers first. The load balancer would pass none until it is ready.
func firstAPI(ctx context.Context, masters []plan.Node) (*kube.Client, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		api *kube.Client
		err error
	}
	answers := make(chan answer, len(masters))
	for _, master := range masters {
		go func() {
			api, err := kube.OpenAt(seed.Kubeconfig, manifests.APIURL(master.Address.String()))
			if err == nil {
				err = wait.For(ctx, wait.Patiently("the API of "+master.Name, wait.APIAnswers(api)))
			}
			answers <- answer{api, err}
		}()
	}
	first := <-answers
	return first.api, first.err
}
