package payload

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// explain words a failure to read from one registry. It passes on nothing that
// the registry wrote, which may echo the credentials that it was sent.
func explain(err error, withCredentials bool) string {
	const checkRoute = "; check that this machine can reach it, through the install-config's proxy if there is one"
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		switch status := refusal.StatusCode; {
		case status == http.StatusNotFound:
			return "it has no such image; check the tag or digest"
		case status != http.StatusUnauthorized && status != http.StatusForbidden:
			return fmt.Sprintf("it answered %d %s; try again, or ask whoever runs it", status, http.StatusText(status))
		case withCredentials:
			return "it refused the pull secret's credentials; check that they are current, and good for this repository"
		default:
			return "it needs credentials; give a pull secret with an entry for it"
		}
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "its certificate is signed by an unknown authority; add that to the install-config's additionalTrustBundle"
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return errPlainHTTP.Error() + "; give it a certificate, or use another registry"
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "it did not answer in time" + checkRoute
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err.Error() + checkRoute
	}
	return err.Error() + "; check that the name is a release's, and that any mirror has copied all of it"
}
