package account

import (
	"cmp"
	"context"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"software.sslmate.com/src/go-pkcs12"
)

const (
	fileVariable         = "AZURE_AUTH_LOCATION"
	subscriptionVariable = "AZURE_SUBSCRIPTION_ID"
)

// Credentials are as in openshift-install's file. Only those with a ClientSecret can be handed to a cluster.
type Credentials struct {
	SubscriptionID string `json:"subscriptionId"`
	// TenantID and ClientID may be empty for the SDK's default chain.
	TenantID     string `json:"tenantId"`
	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret"`
	// Certificate is the path of a PEM or PKCS#12 file.
	Certificate         string `json:"clientCertificate"`
	CertificatePassword string `json:"clientCertificatePassword"`
}

// Configured returns what the user's file or environment says of the credentials that Open would use. It makes no call.
func Configured() (Credentials, error) {
	credentials, _, err := findCredentials(azcore.ClientOptions{})
	return credentials, err
}

// findCredentials prefers openshift-install's file to the SDK's default chain.
func findCredentials(options azcore.ClientOptions) (c Credentials, token azcore.TokenCredential, err error) {
	home, _ := os.UserHomeDir() // Without a home there is no such file.
	named := os.Getenv(fileVariable)
	path := cmp.Or(named, filepath.Join(home, ".azure", "osServicePrincipal.json"))
	data, err := os.ReadFile(path)
	if named == "" && (home == "" || errors.Is(err, fs.ErrNotExist)) {
		return defaultChain(options)
	}
	if err == nil {
		c, err = parseCredentials(data)
	}
	if err == nil {
		token, err = c.tokenSource(options)
	}
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == path {
			err = failure.Err
		}
		return c, nil, fmt.Errorf("cannot use the Azure credentials in %s: %w", path, err)
	}
	return c, token, nil
}

func defaultChain(options azcore.ClientOptions) (Credentials, azcore.TokenCredential, error) {
	c := Credentials{
		SubscriptionID: os.Getenv(subscriptionVariable), TenantID: os.Getenv("AZURE_TENANT_ID"),
		ClientID: os.Getenv("AZURE_CLIENT_ID"), ClientSecret: os.Getenv("AZURE_CLIENT_SECRET"),
	}
	if c.TenantID == "" || c.ClientID == "" {
		c.ClientSecret = "" // The chain passes over it, so it is not who we are.
	}
	token, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
	return c, token, err
}

func parseCredentials(data []byte) (c Credentials, err error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// The decoder's own error may quote a part of the secret.
	if err != nil || json.Unmarshal(text, &c) != nil {
		return c, errors.New("it is not a JSON object whose values are text")
	}
	switch {
	case c.SubscriptionID == "":
		return c, errors.New("subscriptionId is missing")
	case c.TenantID == "":
		return c, errors.New("tenantId is missing")
	case c.ClientID == "" && c.ClientSecret+c.Certificate != "":
		return c, errors.New("clientId is missing")
	case c.ClientSecret != "" && c.Certificate != "":
		return c, errors.New("it has both clientSecret and clientCertificate; keep one")
	}
	return c, nil
}

func (c Credentials) tokenSource(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	switch {
	case c.ClientSecret != "":
		return azidentity.NewClientSecretCredential(c.TenantID, c.ClientID, c.ClientSecret, &azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	case c.Certificate != "":
		chain, key, err := c.readCertificate()
		if err != nil {
			return nil, err
		}
		return azidentity.NewClientCertificateCredential(c.TenantID, c.ClientID, chain, key, &azidentity.ClientCertificateCredentialOptions{ClientOptions: options})
	}
	managed := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: options}
	if c.ClientID != "" {
		managed.ID = azidentity.ClientID(c.ClientID)
	}
	return azidentity.NewManagedIdentityCredential(managed)
}

// readCertificate leaves only PEM to the SDK, which cannot read PKCS#12 as OpenSSL 3 writes it.
func (c Credentials) readCertificate() ([]*x509.Certificate, crypto.PrivateKey, error) {
	data, err := os.ReadFile(c.Certificate)
	if err != nil {
		return nil, nil, err
	}
	if chain, key, err := azidentity.ParseCertificates(data, nil); err == nil {
		return chain, key, nil
	}
	key, leaf, issuers, err := pkcs12.DecodeChain(data, c.CertificatePassword)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return nil, nil, fmt.Errorf("clientCertificatePassword does not open %s", c.Certificate)
	} else if err != nil {
		return nil, nil, fmt.Errorf("%s is not a certificate with its key, as PEM without a password or as PKCS#12", c.Certificate)
	}
	return append(issuers, leaf), key, nil
}

// keptToken shares Resource Manager's token among the clients. The Azure CLI would otherwise be run for each.
type keptToken struct {
	source azcore.TokenCredential
	mutex  sync.Mutex
	token  azcore.AccessToken
}

// GetToken implements azcore.TokenCredential.
func (k *keptToken) GetToken(ctx context.Context, options policy.TokenRequestOptions) (_ azcore.AccessToken, err error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if options.Claims != "" || time.Until(k.token.ExpiresOn) < 5*time.Minute {
		if k.token, err = k.source.GetToken(ctx, options); err != nil {
			return k.token, signInError{err}
		}
	}
	return k.token, nil
}
