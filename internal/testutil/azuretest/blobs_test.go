package azuretest

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"slipway/internal/testutil/cloudtest"
)

const aContainer = anAccount + "/blobServices/default/containers/box"

// box returns a client of a container, with the account's key unless it is given another.
func (c *client) box(key string) *container.Client {
	NeedBlobs(c.t)
	if key == "" {
		key = c.expect("OK", "POST "+anAccount+"/listKeys", "").body.Text("keys.value")
	}
	credential, err := container.NewSharedKeyCredential("oldsa", key)
	c.must(err)
	client, err := container.NewClientWithSharedKeyCredential(c.get(anAccount).Text("properties.primaryEndpoints.blob")+"box", credential, &container.ClientOptions{ClientOptions: c.options().ClientOptions})
	c.must(err)
	return client
}

func (c *client) refused(code bloberror.Code, err error) {
	c.t.Helper()
	if !bloberror.HasCode(err, code) {
		c.t.Errorf("got %v, want %s", err, code)
	}
}

func TestBlobsTakeKeysAndSignedURLs(t *testing.T) {
	c := newClient(t)
	file := c.box("").NewBlockBlobClient("file")
	_, err := file.UploadBuffer(t.Context(), []byte("text"), nil)
	c.refused(bloberror.ContainerNotFound, err)
	c.expect("Created", "PUT "+aContainer, "{}")
	_, err = c.box(base64.StdEncoding.EncodeToString([]byte("wrong"))).NewBlockBlobClient("file").UploadBuffer(t.Context(), []byte("text"), nil)
	c.refused(bloberror.AuthenticationFailed, err)
	_, err = file.UploadBuffer(t.Context(), []byte("text"), nil)
	c.must(err)

	signed := func(permissions sas.BlobPermissions, life time.Duration) string {
		url, err := file.GetSASURL(permissions, time.Now().Add(life), nil)
		c.must(err)
		return url
	}
	good := signed(sas.BlobPermissions{Read: true}, time.Hour)
	c.equal("signed", c.send("GET", good, "").text, "text")
	for what, url := range map[string]string{
		"unsigned": file.URL(), "altered": good + "&rsct=other", "expired": signed(sas.BlobPermissions{Read: true}, -time.Minute), "for writing": signed(sas.BlobPermissions{Write: true}, time.Hour),
	} {
		c.equal(what, c.send("GET", url, "").status, 403)
	}

	c.expect("OK", "DELETE "+aContainer, "")
	c.expect("Created", "PUT "+aContainer, "{}")
	c.equal("in a new container", c.send("GET", good, "").outcome(), "BlobNotFound")

	c.equal("with a token", c.send("GET", file.URL(), "", "Authorization", "Bearer "+c.token).outcome(), "AuthorizationPermissionMismatch")
	c.Patch(c.expand(anAccount), "sku: {name: Premium_LRS}")
	_, err = file.UploadBuffer(t.Context(), []byte("text"), nil)
	c.refused("BlobTypeNotSupported", err)
	c.Patch(c.expand(anAccount), "properties: {allowSharedKeyAccess: false}")
	c.equal("with keys off", c.send("GET", good, "").outcome(), "KeyBasedAuthenticationNotPermitted")
}

func TestOnlyAWholeDiskBecomesAnImage(t *testing.T) {
	c := newClient(t)
	c.expect("Created", "PUT "+aContainer, "{}")
	publish := func(want, version, url string) {
		t.Helper()
		c.expect(want, "PUT "+aGallery+"/images/@/versions/"+version,
			"{location: centralus, properties: {storageProfile: {osDiskImage: {source: {storageAccountId: "+anAccount+", uri: '"+url+"'}}}}}")
	}

	pages := c.box("").NewPageBlobClient("pages.vhd")
	_, err := pages.Create(t.Context(), diskSize, nil)
	c.must(err)
	_, err = pages.UploadPagesFromURL(t.Context(), DiskURL, 0, 0, diskSize, nil)
	c.refused(bloberror.RequestBodyTooLarge, err)
	_, err = pages.UploadPagesFromURL(t.Context(), DiskURL, diskSize, 0, pageSize, nil)
	c.refused(bloberror.InvalidRange, err)
	_, err = pages.UploadPagesFromURL(t.Context(), DiskURL+".absent", 0, 0, pageSize, nil)
	c.refused(bloberror.CannotVerifyCopySource, err)
	publish("InvalidParameter", "1.0.0", DiskURL)
	publish("InvalidParameter", "1.0.0", "https://oldsa"+public.blobs+"/absent/a.vhd")
	_, err = pages.UploadPagesFromURL(t.Context(), DiskURL, longestCopy, longestCopy, pageSize, nil)
	c.must(err)
	publish("InvalidVhd", "1.0.0", pages.URL())
	_, err = pages.UploadPagesFromURL(t.Context(), DiskURL, 0, 0, longestCopy, nil)
	c.must(err)
	publish("Created", "1.0.0", pages.URL())

	whole := c.box("").NewBlobClient("whole.vhd")
	c.Behave(cloudtest.Behaviour{TimeScale: 1})
	_, err = whole.StartCopyFromURL(t.Context(), DiskURL, nil)
	c.must(err)
	status := func() *blob.CopyStatusType {
		properties, err := whole.GetProperties(t.Context(), nil)
		c.must(err)
		return properties.CopyStatus
	}
	c.equal("copy", status(), blob.CopyStatusTypePending)
	_, err = whole.StartCopyFromURL(t.Context(), DiskURL, nil)
	c.refused(bloberror.PendingCopyOperation, err)
	publish("InvalidVhd", "2.0.0", whole.URL())
	c.Settle()
	c.equal("copy", status(), blob.CopyStatusTypeSuccess)
	publish("Created", "2.0.0", whole.URL())
}
