package render

import (
	"context"
	"log/slog"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
)

// accessKey is an IAM user's, which does not expire.
type accessKey struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

func (k accessKey) credential() cloud.RootCredential {
	return cloud.RootCredential{Name: "aws-creds", Data: map[string][]byte{
		"aws_access_key_id": []byte(k.ID), "aws_secret_access_key": []byte(k.Secret),
	}}
}

// lastingKey refuses credentials that would expire under the cluster.
func lastingKey(config *installconfig.Config, found aws.Credentials) (accessKey, diag.List) {
	if found.SessionToken != "" || found.CanExpire {
		return accessKey{}, diag.List{config.Fault("credentialsMode",
			"must be Manual, since your AWS credentials are temporary and the cluster cannot keep them",
			"set it so and make the cluster's credentials with ccoctl, or use an IAM user's access key")}
	}
	return accessKey{ID: found.AccessKeyID, Secret: found.SecretAccessKey}, nil
}

// currentKey follows the user to a new key, since the stored one may have been revoked or be
// another account's. It looks only where that takes no call: in the environment and the SDK's files.
func currentKey(ctx context.Context, cluster platform.Cluster, stored accessKey) accessKey {
	if cluster.Config.CredentialsMode == installconfig.CredentialsManual {
		return accessKey{}
	}
	if cluster.Offline || stored == (accessKey{}) {
		return stored
	}
	settings, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithDefaultsMode(aws.DefaultsModeStandard))
	if err != nil || !aws.IsCredentialsProvider(settings.Credentials, credentials.StaticCredentialsProvider{}) {
		return stored
	}
	found, err := settings.Credentials.Retrieve(ctx)
	key, temporary := lastingKey(cluster.Config, found)
	if err != nil || temporary != nil {
		return stored
	}
	if key != stored {
		slog.InfoContext(ctx, "Your AWS access key has changed, so the manifests get the new one.")
	}
	return key
}
