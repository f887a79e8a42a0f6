package account_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"golang.org/x/text/encoding/unicode"

	"slipway/internal/platform/azure/account"
	"slipway/internal/testutil/azuretest"
)

const who = `"subscriptionId": "` + azuretest.Subscription + `", "tenantId": "` + azuretest.Tenant + `", "clientId": "` + azuretest.ClientID + `"`

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// reach signs in and reads a group.
func reach(t *testing.T, cloud, group string) error {
	t.Helper()
	a, err := account.Open(t.Context(), cloud)
	if err == nil {
		_, err = account.Client(a, armresources.NewResourceGroupsClient).Get(t.Context(), group, nil)
	}
	return account.Explain(err)
}

func certificate(t *testing.T) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
}

func TestCredentialsFile(t *testing.T) {
	azuretest.New(t).Setenv()
	good := `{` + who + `, "clientSecret": "` + azuretest.ClientSecret + `"}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	for _, v := range []struct{ name, file, want string }{
		{"a secret", good, ""},
		{"saved by PowerShell", wide, ""},
		{"a certificate", fmt.Sprintf(`{%s, "clientCertificate": %q}`, who, certificate(t)), ""},
		{"no certificate", fmt.Sprintf(`{%s, "clientCertificate": %q}`, who, write(t, "hush")), "is not a certificate with its key"},
		{"both", `{` + who + `, "clientSecret": "hush", "clientCertificate": "file"}`, "keep one"},
		{"a wrong secret", `{` + who + `, "clientSecret": "hush"}`, "cannot sign in to Azure: AADSTS"},
		{"no quotes", `{` + who + `, "clientSecret": hush}`, "it is not a JSON object"},
		{"as az prints it", `{"appId": "a", "password": "hush", "tenant": "t"}`, "subscriptionId is missing"},
	} {
		t.Setenv("AZURE_AUTH_LOCATION", write(t, v.file))
		err := reach(t, account.Public, azuretest.ZoneGroup)
		if text := fmt.Sprint(err); (err == nil) != (v.want == "") || !strings.Contains(text, v.want) || strings.Contains(text, "hush") || strings.Contains(text, "\n") {
			t.Errorf("%s: got %v, want %q", v.name, err, v.want)
		}
	}
}

// The identity is never asked for a token, which only a machine in Azure could give.
func TestFileWithoutSecretMeansManagedIdentity(t *testing.T) {
	t.Setenv("AZURE_AUTH_LOCATION", write(t, `{`+who+`}`))
	if a, err := account.Open(t.Context(), account.Public); err != nil || a.ClientSecret != "" || a.SubscriptionID != azuretest.Subscription {
		t.Errorf("got %+v and %v", a, err)
	}
}

func TestDefaultChainFindsTheOnlySubscription(t *testing.T) {
	azuretest.NewGovernment(t).Setenv()
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "AZURE_AUTH_LOCATION": "", "AZURE_SUBSCRIPTION_ID": "", "AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential",
		"AZURE_TENANT_ID": azuretest.Tenant, "AZURE_CLIENT_ID": azuretest.ClientID, "AZURE_CLIENT_SECRET": azuretest.ClientSecret,
	} {
		t.Setenv(name, value)
	}
	err := reach(t, account.CloudOf(azuretest.GovernmentRegion), "absent")
	if !account.NotFound(err) || !strings.HasSuffix(err.Error(), "(ResourceGroupNotFound)") {
		t.Errorf("got %v", err)
	}
	t.Setenv("AZURE_CLIENT_SECRET", "")
	if err := reach(t, account.Government, "absent"); !strings.Contains(fmt.Sprint(err), "there are no credentials") {
		t.Errorf("got %v", err)
	}
}
