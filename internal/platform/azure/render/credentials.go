package render

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/cloud"
)

// principal is a service principal with a secret: the only credential that a cluster can be handed.
type principal struct {
	ClientID string `json:"clientID"`
	Secret   string `json:"secret"`
}

func principalOf(credentials account.Credentials) principal {
	if credentials.ClientSecret == "" {
		return principal{}
	}
	return principal{ClientID: credentials.ClientID, Secret: credentials.ClientSecret}
}

func needsPrincipal(config *installconfig.Config) bool {
	return config.CredentialsMode != installconfig.CredentialsManual
}

// credentialsChanged notices a new secret, since the stored one may have been revoked, or another subscription.
// It makes no call, and where there are no credentials at all the stored ones stand.
func (f *facts) credentialsChanged(config *installconfig.Config) bool {
	now, err := account.Configured()
	return err == nil && (now.SubscriptionID != "" && !strings.EqualFold(now.SubscriptionID, f.SubscriptionID) ||
		needsPrincipal(config) && now.ClientSecret != "" && principalOf(now) != f.Principal)
}

// adoptCredentials records whose cluster it is. A stored secret outlasts a run without one, in the same subscription.
func (s *survey) adoptCredentials(ctx context.Context, f *facts) {
	if !strings.EqualFold(s.account.SubscriptionID, f.SubscriptionID) {
		if f.SubscriptionID != "" {
			slog.WarnContext(ctx, "Your Azure credentials are now for the subscription "+s.account.SubscriptionID+", not "+f.SubscriptionID+".")
		}
		f.SubscriptionID, f.TenantID, f.Principal = s.account.SubscriptionID, s.tenant(ctx), principal{}
	}
	f.TenantID, f.StorageSuffix = cmp.Or(s.account.TenantID, f.TenantID), s.account.StorageSuffix
	switch now := principalOf(s.account.Credentials); {
	case !needsPrincipal(s.Config):
	case now != principal{}:
		if f.Principal != (principal{}) && f.Principal != now {
			slog.InfoContext(ctx, "Your Azure client secret has changed, so the manifests get the new one.")
		}
		f.Principal = now
	case f.Principal == principal{}:
		s.Fail("credentialsMode", "must be Manual, since your Azure credentials have no secret that the cluster could keep",
			"set it so and make the cluster's credentials with ccoctl, or use a service principal with a client secret")
	}
}

func (s *survey) tenant(ctx context.Context) string {
	if s.account.TenantID != "" {
		return s.account.TenantID
	}
	reply, err := account.TenantClient(s.account, armsubscriptions.NewClient).Get(ctx, s.account.SubscriptionID, nil)
	s.answered(err, "the subscription")
	return account.Value(reply.TenantID)
}

func (d design) rootCredential() cloud.RootCredential {
	return cloud.RootCredential{Name: "azure-credentials", Data: map[string][]byte{
		"azure_subscription_id": []byte(d.SubscriptionID),
		"azure_tenant_id":       []byte(d.TenantID),
		"azure_client_id":       []byte(d.Principal.ClientID),
		"azure_client_secret":   []byte(d.Principal.Secret),
		"azure_region":          []byte(d.azure.Region),
		"azure_resourcegroup":   []byte(d.group.Name),
		"azure_resource_prefix": []byte(d.names.InfraID),
	}}
}
