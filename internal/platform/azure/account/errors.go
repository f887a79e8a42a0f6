package account

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// Error is Azure's refusal of a call, or its report of an operation that failed.
type Error struct {
	// Status is that of the HTTP reply, so 200 for an operation that failed late.
	Status  int
	Code    string
	Message string
}

func (e *Error) Error() string {
	if e.Message == "" {
		return "Azure answered " + cmp.Or(e.Code, http.StatusText(e.Status))
	}
	return fmt.Sprintf("%s (%s)", e.Message, cmp.Or(e.Code, http.StatusText(e.Status)))
}

// Explain words one of the SDK's errors for users, without the request, which may hold a secret. It leaves other errors as they are.
func Explain(err error) error {
	if signIn, ok := errors.AsType[signInError](err); ok {
		return signIn
	}
	if reply, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return refusal(reply)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if address, _ := url.Parse(failure.URL); address != nil {
			return fmt.Errorf("cannot reach %s: %w", address.Host, failure.Err)
		}
	}
	return err
}

// problem is the body of an error. Most services wrap it in "error".
type problem struct {
	Error   *problem
	Message string
	Details []problem
}

func refusal(reply *azcore.ResponseError) *Error {
	var body problem
	if data, err := runtime.Payload(reply.RawResponse); err == nil {
		_ = json.Unmarshal(data, &body) // Blobs answer in XML, and their codes say enough.
	}
	body = *cmp.Or(body.Error, &body)
	messages := []string{firstLine(body.Message)}
	for _, detail := range body.Details {
		messages = append(messages, firstLine(detail.Message))
	}
	return &Error{Status: reply.StatusCode, Code: reply.ErrorCode, Message: strings.Join(messages, ": ")}
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return strings.TrimRight(line, ". \r")
}

// Reply returns what Azure said, which is zero for any other error.
func Reply(err error) Error {
	reply, _ := errors.AsType[*Error](Explain(err))
	return Value(reply)
}

// NotFound reports whether a resource, or something that it is in, does not exist.
func NotFound(err error) bool {
	reply := Reply(err)
	return reply.Status == http.StatusNotFound && reply.Code != "SubscriptionNotFound"
}

// Denied reports whether the credentials are refused, or lack a permission.
func Denied(err error) bool {
	_, signIn := errors.AsType[signInError](err)
	status := Reply(err).Status
	return signIn || status == http.StatusUnauthorized || status == http.StatusForbidden
}

// signInError is a failure to get a token.
type signInError struct{ cause error }

// NonRetriable tells the SDK that the credential has done its own retrying.
func (signInError) NonRetriable() {}

func (e signInError) Unwrap() error { return e.cause }

func (e signInError) Error() string {
	const cannot = "cannot sign in to Azure: "
	text := e.cause.Error()
	if said := regexp.MustCompile(`AADSTS\d+: [^"\\\n]*`).FindString(text); said != "" {
		said, _, _ = strings.Cut(said, " Trace ID")
		return cannot + firstLine(said)
	}
	_, failed := errors.AsType[*azidentity.AuthenticationFailedError](e.cause)
	if !failed && !errors.Is(e.cause, context.Canceled) && !errors.Is(e.cause, context.DeadlineExceeded) {
		return cannot + "there are no credentials; put a service principal in ~/.azure/osServicePrincipal.json, " +
			"name such a file with " + fileVariable + `, or run "az login"`
	}
	return cannot + firstLine(regexp.MustCompile(`\w+Credential:? `).ReplaceAllString(text, ""))
}
