package install

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"slipway/internal/installconfig"
	"slipway/internal/installconfig/starter"
	"slipway/internal/platform"
)

const offerTimeout = 15 * time.Second

// Offers finds what a cloud has to choose from, for the form. It asks each thing once.
type Offers struct {
	regions func(place) ([]string, error)
	domains func(place) ([]platform.Domain, error)
}

type place struct {
	platform installconfig.PlatformName
	region   string
}

// NewOffers asks nothing yet.
func NewOffers(ctx context.Context) *Offers {
	return &Offers{
		regions: askOnce(ctx, func(catalog platform.Catalog, ctx context.Context, _ string) ([]string, error) {
			return catalog.Regions(ctx)
		}),
		domains: askOnce(ctx, platform.Catalog.Domains),
	}
}

func askOnce[T any](ctx context.Context, ask func(platform.Catalog, context.Context, string) ([]T, error)) func(place) ([]T, error) {
	var mutex sync.Mutex
	asked := map[place]func() ([]T, error){}
	return func(at place) ([]T, error) {
		catalog, has := platforms[at.platform].(platform.Catalog)
		if !has {
			return nil, nil
		}
		mutex.Lock()
		if asked[at] == nil {
			asked[at] = sync.OnceValues(func() ([]T, error) {
				ctx, cancel := context.WithTimeout(ctx, offerTimeout)
				defer cancel()
				answer, err := ask(catalog, ctx, at.region)
				if err != nil && ctx.Err() != nil {
					err = fmt.Errorf("the cloud has not answered in %s", offerTimeout)
				}
				return answer, err
			})
		}
		answer := asked[at]
		mutex.Unlock()
		return answer()
	}
}

// For lists the choices for a region, a base domain or its resource group, given the answers before it.
func (o *Offers) For(question starter.Question, answers starter.Answers) ([]string, error) {
	if question.Flag == starter.Region {
		return o.regions(place{platform: answers.Platform()})
	}
	domains, err := o.domains(place{answers.Platform(), answers[starter.Region]})
	var choices []string
	for _, domain := range domains {
		if question.Flag == starter.BaseDomain {
			choices = append(choices, domain.Name)
		} else if strings.EqualFold(domain.Name, strings.TrimSuffix(answers[starter.BaseDomain], ".")) {
			choices = append(choices, domain.Group)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(choices))), err
}
