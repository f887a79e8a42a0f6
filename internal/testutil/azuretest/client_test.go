package azuretest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// client makes bare requests of a server that holds the cluster "old", with a token that the SDK got.
type client struct {
	seeder
	t          *testing.T
	http       *http.Client
	credential azcore.TokenCredential
	token      string
}

func newClient(t *testing.T) *client {
	t.Helper()
	c := &client{seeder: seeder{New(t), Cluster{Name: "old", InfraID: "old", Generation: Release417}}, t: t}
	c.Seed(c.Cluster)
	c.Group, c.http = "old-rg", c.Proxy().Client()
	credential, err := azidentity.NewClientSecretCredential(Tenant, ClientID, ClientSecret, &azidentity.ClientSecretCredentialOptions{ClientOptions: c.options().ClientOptions})
	c.must(err)
	token, err := credential.GetToken(t.Context(), policy.TokenRequestOptions{Scopes: []string{public.audiences[0] + "/.default"}})
	c.must(err)
	c.credential, c.token = credential, token.Token
	return c
}

func (c *client) options() *arm.ClientOptions {
	return &arm.ClientOptions{ClientOptions: azcore.ClientOptions{Transport: c.http}}
}

type answer struct {
	status int
	header http.Header
	body   Object
	text   string
}

// outcome is the code of the error, or else the status in words.
func (a answer) outcome() string {
	return cmp.Or(a.body.Text("error.code"), a.header.Get("X-Ms-Error-Code"), http.StatusText(a.status))
}

func (c *client) send(method, url, body string, header ...string) answer {
	c.t.Helper()
	r, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(body))
	c.must(err)
	if r.Host == public.management {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	for n := 0; n < len(header); n += 2 {
		r.Header.Set(header[n], header[n+1])
	}
	response, err := c.http.Do(r)
	c.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	c.must(err)
	a := answer{status: response.StatusCode, header: response.Header, text: string(data)}
	_ = json.Unmarshal(data, &a.body) // Not every answer is an object.
	return a
}

// call takes "METHOD PATH" and YAML, both as a seeder does, and adds the API version.
func (c *client) call(line, body string, header ...string) answer {
	c.t.Helper()
	method, target, _ := strings.Cut(c.expand(line), " ")
	path, query, _ := strings.Cut(target, "?")
	version := "2025-04-01"
	if kind := c.kindAt(id(path)); kind != nil {
		version = kind.versions[0]
	}
	if body != "" {
		body = c.parse("%s", []any{c.expand(body)}).String()
	}
	return c.send(method, "https://"+public.management+path+"?api-version="+version+"&"+strings.ReplaceAll(query, " ", "+"), body, header...)
}

// expect makes a call, and checks its outcome.
func (c *client) expect(want, line, body string, header ...string) answer {
	c.t.Helper()
	a := c.call(line, body, header...)
	if a.outcome() != want {
		c.t.Errorf("%s: got %s, want %s\n%s", line, a.outcome(), want, a.text)
	}
	return a
}

func (c *client) get(path string) Object { return c.Get(c.expand(path)) }

// changed returns a resource as it was put, with a patch.
func (c *client) changed(path, patch string) string {
	doc := c.mustFind(c.expand(path)).doc.clone()
	doc.Merge(c.parse("%s", []any{c.expand(patch)}))
	return doc.String()
}

func (c *client) equal(what string, got, want any) {
	c.t.Helper()
	if got, want := (Object{what: got}).String(), c.expand(Object{what: want}.String()); got != want {
		c.t.Errorf("got %s, want %s", got, want)
	}
}

// Some of the cluster's resources.
const (
	aNetwork  = "~" + virtualNetworks + "/@-vnet"
	aSubnet   = aNetwork + "/subnets/@-master-subnet"
	aGuard    = "~" + securityGroups + "/@-nsg"
	anAddress = "~" + publicAddresses + "/@-pip-v4"
	aBalancer = "~" + loadBalancers + "/@"
	anInside  = aBalancer + "-internal"
	aNIC      = "~" + interfaces + "/@-master-0-nic"
	aMachine  = "~" + virtualMachines + "/@-master-0"
	aDisk     = "~" + disks + "/@-master-0_OSDisk"
	aZone     = "~" + privateZones + "/old.example.com"
	aGallery  = "~" + galleries + "/gallery_@"
	anAccount = "~" + storageAccounts + "/@sa"
	anActor   = "~" + identities + "/@-identity"
	aGroup    = string(subscription) + "/resourceGroups/@-rg"
)
