package awstest

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

const signatureParam = "X-Amz-Signature"

// forged reports whether a request is for a presigned URL that has expired, or is not as the keys in Env signed it.
func forged(r *http.Request, region string) bool {
	query := r.URL.Query()
	signature := query.Get(signatureParam)
	if signature == "" {
		return false
	}
	// What cannot be read is zero, and so has expired.
	signed, _ := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	lifetime, _ := time.ParseDuration(query.Get("X-Amz-Expires") + "s")
	query.Del(signatureParam)
	again := &http.Request{Method: r.Method, Header: http.Header{}, URL: &url.URL{Scheme: "https", Host: r.Host, Path: r.URL.Path, RawQuery: query.Encode()}}
	for name := range strings.SplitSeq(query.Get("X-Amz-SignedHeaders"), ";") {
		if value := r.Header.Get(name); value != "" {
			again.Header.Set(name, value)
		}
	}
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	right, _, err := signer.PresignHTTP(r.Context(), aws.Credentials{AccessKeyID: AccessKeyID, SecretAccessKey: SecretAccessKey}, again, "UNSIGNED-PAYLOAD", s3, region, signed)
	return err != nil || time.Since(signed) > lifetime || !strings.Contains(right+"&", signatureParam+"="+signature+"&")
}
