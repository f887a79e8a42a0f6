package account_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"golang.org/x/text/encoding/unicode"
	"software.sslmate.com/src/go-pkcs12"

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

// certificates returns the paths of one certificate with its key: as PEM, and as old and new PKCS#12 with the password "sesame".
func certificates(t *testing.T) (plain, legacy, modern string) {
	t.Helper()
	key, template := must(rsa.GenerateKey(rand.Reader, 2048)), &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	signed := must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))))
	plain = write(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed.Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	archive := func(encoder *pkcs12.Encoder) string {
		return write(t, string(must(encoder.Encode(key, signed, nil, "sesame"))))
	}
	return plain, archive(pkcs12.LegacyDES), archive(pkcs12.Modern2023)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCredentialsFile(t *testing.T) {
	azuretest.New(t).Setenv()
	good := `{` + who + `, "clientSecret": "` + azuretest.ClientSecret + `"}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	plain, legacy, modern := certificates(t)
	locked := func(path, password string) string {
		return fmt.Sprintf(`{%s, "clientCertificate": %q, "clientCertificatePassword": %q}`, who, path, password)
	}
	for _, v := range []struct{ name, file, want string }{
		{"a secret", good, ""},
		{"saved by PowerShell", wide, ""},
		{"a certificate", fmt.Sprintf(`{%s, "clientCertificate": %q}`, who, plain), ""},
		{"a password that it does not need", locked(plain, "hush"), ""},
		{"PKCS#12 from OpenSSL 1", locked(legacy, "sesame"), ""},
		{"PKCS#12 from OpenSSL 3", locked(modern, "sesame"), ""},
		{"a wrong password", locked(modern, "hush"), "clientCertificatePassword does not open"},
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

// issue returns a token of the server's, in a reply that suits both a host's identity service and the Azure CLI.
func issue(t *testing.T) string {
	t.Helper()
	source := must(azidentity.NewClientSecretCredential(azuretest.Tenant, azuretest.ClientID, azuretest.ClientSecret, nil))
	token := must(source.GetToken(t.Context(), policy.TokenRequestOptions{Scopes: []string{"https://management.azure.com/.default"}}))
	return fmt.Sprintf(`{"access_token": %[1]q, "accessToken": %[1]q, "expires_on": %d}`, token.Token, token.ExpiresOn.Unix())
}

// The variables are App Service's, which keep the SDK from the metadata address.
func TestFileWithoutSecretMeansManagedIdentity(t *testing.T) {
	azuretest.New(t).Setenv()
	reply := issue(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("client_id") != azuretest.ClientID {
			t.Errorf("the identity is not named in %s", r.URL)
		}
		fmt.Fprint(w, reply)
	}))
	defer host.Close()
	t.Setenv("IDENTITY_ENDPOINT", host.URL)
	t.Setenv("IDENTITY_HEADER", "dummy")
	t.Setenv("AZURE_AUTH_LOCATION", write(t, `{`+who+`}`))
	if err := reach(t, account.Public, azuretest.ZoneGroup); err != nil {
		t.Error(err)
	}
}

func TestAzureCLIIsRunOnce(t *testing.T) {
	azuretest.New(t).Setenv()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "az"), []byte("#!/bin/sh\necho >>\"$HOME/runs\"\necho '"+issue(t)+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "PATH": home, "AZURE_AUTH_LOCATION": "", "AZURE_SUBSCRIPTION_ID": "", "AZURE_TENANT_ID": "", "AZURE_TOKEN_CREDENTIALS": "AzureCLICredential",
	} {
		t.Setenv(name, value)
	}
	if err := reach(t, account.Public, azuretest.ZoneGroup); err != nil {
		t.Fatal(err)
	}
	if runs := len(must(os.ReadFile(filepath.Join(home, "runs")))); runs != 1 {
		t.Errorf("two clients ran it %d times", runs)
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
