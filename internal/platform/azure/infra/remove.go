package infra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/cloud"
)

// leftover describes something to remove. What is gone already is no error, and a lock or a missing permission is final.
func leftover(kind cloud.Kind, name string, remove func(context.Context) error) cloud.Leftover {
	return cloud.Leftover{Kind: kind, Name: name, Remove: func(ctx context.Context) error {
		_, err := exists(remove(ctx))
		if account.Denied(err) || account.Reply(err).Code == "ScopeLocked" {
			return cloud.Refused(err)
		}
		return err
	}}
}

// remover deletes resources of any type, such as those that operators made.
type remover struct {
	azure *account.Account
	mutex sync.Mutex
	// types are by provider.
	types map[string][]*armresources.ProviderResourceType
}

func newRemover(azure *account.Account) *remover {
	return &remover{azure: azure, types: map[string][]*armresources.ProviderResourceType{}}
}

func (r *remover) leftover(id string) cloud.Leftover {
	parsed, err := arm.ParseResourceID(id)
	if err != nil {
		return leftover(kindOther, id, func(context.Context) error { return cloud.Refused(err) })
	}
	kind, name := kindOf(parsed.ResourceType.String()), parsed.Name
	for parent := parsed.Parent; parent != nil && parent.ResourceType.Namespace == parsed.ResourceType.Namespace; parent = parent.Parent {
		name = parent.Name + "/" + name
	}
	if kind == kindOther {
		name = parsed.ResourceType.String() + " " + name
	}
	return leftover(kind, name, func(ctx context.Context) error {
		versions, err := r.apiVersions(ctx, parsed.ResourceType)
		for _, version := range versions {
			err = complete(ctx, kind, func() (*runtime.Poller[armresources.ClientDeleteByIDResponse], error) {
				return account.Client(r.azure, armresources.NewClient).BeginDeleteByID(ctx, strings.TrimPrefix(id, "/"), version, nil)
			})
			// A provider lists a version before every region has it.
			if account.Reply(err).Code != "NoRegisteredProviderFound" {
				break
			}
		}
		return err
	})
}

// apiVersions lists a type's from the newest, with previews last.
func (r *remover) apiVersions(ctx context.Context, of arm.ResourceType) (versions []string, _ error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, known := r.types[of.Namespace]; !known {
		provider, err := account.Client(r.azure, armresources.NewProvidersClient).Get(ctx, of.Namespace, nil)
		if _, err := exists(err); err != nil {
			return nil, err
		}
		r.types[of.Namespace] = provider.ResourceTypes
	}
	for _, offered := range r.types[of.Namespace] {
		if strings.EqualFold(account.Value(offered.ResourceType), of.Type) {
			for _, version := range offered.APIVersions {
				versions = append(versions, *version)
			}
		}
	}
	if len(versions) == 0 {
		return nil, cloud.Refused(fmt.Errorf("Azure lists no API for %s, so it must be deleted by hand", of))
	}
	// Each is a date, with a suffix if it is a preview.
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(b, a)) })
	return versions, nil
}
