package render

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/cloud"
)

const platformPath = "platform.azure"

// Discover asks Azure whatever the stored facts do not answer.
func (Renderer) Discover(ctx context.Context, cluster platform.Cluster) (json.RawMessage, error) {
	known, err := cloud.FactsOf[facts](cluster)
	if err != nil {
		return nil, err
	}
	config := cluster.Config
	if !needsPrincipal(config) {
		known.Principal = principal{}
	}
	unanswered := known.pose(config) || needsPrincipal(config) && known.Principal == principal{}
	switch {
	case cluster.Offline && unanswered:
		return nil, platform.ErrOffline
	case !cluster.Offline && (unanswered || known.credentialsChanged(config)):
		if err := known.ask(ctx, config); err != nil {
			return nil, err
		}
	}
	if err := known.chooseImages(ctx, cluster); err != nil {
		return nil, err
	}
	return json.Marshal(known)
}

// ask answers the open questions.
func (f *facts) ask(ctx context.Context, config *installconfig.Config) error {
	subscription, err := account.Open(ctx, string(config.Platform.Azure.CloudName))
	if err != nil {
		return err
	}
	s := &survey{Faults: cloud.Faults{Config: config}, account: subscription, azure: config.Platform.Azure}
	s.sizes = sync.OnceValue(func() map[string]size { return s.listSizes(ctx) })
	s.adoptCredentials(ctx, f)
	f.pose(config) // The subscription is a part of every question.
	for _, pool := range pools(config) {
		if choice := f.pool(pool.Role); choice.Open && s.failure == nil {
			choice.Answer = s.choose(ctx, pool)
		}
	}
	if f.Network.Open && s.failure == nil {
		f.Network.Answer = s.readNetwork(ctx)
	}
	if f.APIAddress.Open && len(f.Network.Answer.Masters) > 0 {
		f.APIAddress.Answer = s.freeAddress(ctx, f.Network.Answer.Masters)
	}
	if f.PublicZone.Open && s.failure == nil {
		s.findPublicZone(ctx)
	}
	if s.failure != nil {
		return s.failure
	}
	return s.Findings.Err()
}

// survey is one round of questions. It goes on past the install-config's faults, so as to report them all.
type survey struct {
	cloud.Faults
	account *account.Account
	azure   *installconfig.Azure
	// sizes lists the region's, by their names in lower case. Both pools share the one call.
	sizes func() map[string]size
	// failure is the first error that is not the install-config's fault.
	failure error
}

// answered reports whether a call worked. If not, the survey has failed.
func (s *survey) answered(err error, what string) bool {
	if err != nil {
		s.failure = cmp.Or(s.failure, fmt.Errorf("cannot read %s: %w", what, account.Explain(err)))
	}
	return err == nil
}

// found reports whether a call could read the resource that a field names.
func (s *survey) found(err error, field, what string) bool {
	switch account.Reply(err).Status {
	case http.StatusNotFound:
		s.Fail(field, "Azure has no "+what, "correct the name, or check that your credentials are for the right subscription")
	case http.StatusForbidden:
		s.Fail(field, "your credentials may not read the "+what, "correct the name, or give them a role there")
	default:
		return s.answered(err, "the "+what)
	}
	return false
}

// inRegion checks where a resource is that the machines can only use in their own region.
func (s *survey) inRegion(location *string, field string) {
	if there := strings.ReplaceAll(strings.ToLower(account.Value(location)), " ", ""); there != s.azure.Region {
		s.Fail(field, "is in "+there+", but the cluster is in "+s.azure.Region, "name one in the cluster's region")
	}
}

// in returns the same credentials for another subscription, if one is named.
func (s *survey) in(subscription string) *account.Account {
	other := *s.account
	other.SubscriptionID = cmp.Or(subscription, other.SubscriptionID)
	return &other
}

func (s *survey) findPublicZone(ctx context.Context) {
	group, domain := s.azure.BaseDomainResourceGroupName, baseDomain(s.Config)
	_, err := account.Client(s.account, armdns.NewZonesClient).Get(ctx, group, domain, nil)
	field := "baseDomain"
	if account.Reply(err).Code == "ResourceGroupNotFound" {
		field = platformPath + ".baseDomainResourceGroupName"
	}
	s.found(err, field, "public DNS zone "+domain+" in the resource group "+group)
}

func baseDomain(config *installconfig.Config) string {
	return strings.TrimSuffix(config.BaseDomain, ".")
}
