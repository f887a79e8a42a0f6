package account

import "github.com/Azure/azure-sdk-for-go/sdk/azcore"

// Configured returns what the user's file or environment says of the credentials that Open would use. It makes no call.
func Configured() (Credentials, error) {
	credentials, _, err := findCredentials(azcore.ClientOptions{})
	return credentials, err
}
