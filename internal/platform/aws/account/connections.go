package account

import (
	"crypto/tls"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

// attemptLimit ends a request that hangs, so that it is tried again.
const attemptLimit = 2 * time.Minute

// newHTTPClient spares handshakes. A plan or a survey makes dozens of calls to EC2 at
// once, round after round, and the SDK would keep only ten of their connections.
func newHTTPClient() *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().WithTimeout(attemptLimit).WithTransportOptions(func(transport *http.Transport) {
		transport.MaxIdleConnsPerHost = transport.MaxIdleConns
		transport.TLSClientConfig.ClientSessionCache = tls.NewLRUClientSessionCache(0)
	})
}

// shareConnections keeps each client from taking a pool of its own. It must follow the loading of the user's CA bundle.
func shareConnections(settings *aws.Config) {
	if client, ok := settings.HTTPClient.(*awshttp.BuildableClient); ok {
		settings.HTTPClient = client.Freeze()
	}
}
