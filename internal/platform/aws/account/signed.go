package account

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// bootLimit is ample for a machine to start and fetch its config, and less than a role's shortest session.
const bootLimit = 12 * time.Minute

// SignedAddress returns one from which anyone can fetch an object, with no header and no other credential.
// It dies with the credentials that signed it, so those are renewed first if they are near their end.
func (a *Account) SignedAddress(ctx context.Context, bucket, key string, lifetime time.Duration) (string, error) {
	if cache, renewable := a.config.Credentials.(*aws.CredentialsCache); renewable {
		if current, err := cache.Retrieve(ctx); err == nil && current.CanExpire && time.Until(current.Expires) < bootLimit {
			cache.Invalidate()
		}
	}
	signer := s3.NewPresignClient(a.S3, s3.WithPresignExpires(lifetime), s3.WithPresignClientFromClientOptions(func(o *s3.Options) {
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	}))
	signed, err := signer.PresignGetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}
