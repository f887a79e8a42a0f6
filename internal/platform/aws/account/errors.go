package account

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
)

// Code returns AWS's name for an error, such as DependencyViolation, or "" if AWS did not answer with one.
func Code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

// Refusal is an error that came inside a reply, as when a call acts on several things and fails for one.
func Refusal(code, message *string) error {
	refusal := &smithy.GenericAPIError{Code: aws.ToString(code), Message: aws.ToString(message)}
	return explained{refusal.Code + ": " + refusal.Message, refusal}
}

// Is reports whether an error has one of the codes.
func Is(err error, codes ...string) bool { return slices.Contains(codes, Code(err)) }

// NotFound reports whether AWS does not know of something: it is gone, or so new that word has yet to spread.
func NotFound(err error) bool {
	code := Code(err)
	return strings.Contains(code, "NotFound") || strings.HasPrefix(code, "NoSuch") || code == "InvalidPlacementGroup.Unknown"
}

// Denied reports whether the credentials lack a permission.
func Denied(err error) bool {
	return Is(err, "AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "Forbidden")
}

func callOf(err error) (service, operation string) {
	if call, ok := errors.AsType[*smithy.OperationError](err); ok {
		return call.ServiceID, call.OperationName
	}
	return "", ""
}

// Explain words an error of the SDK for users, keeping whatever was wrapped around it. Any other error, or nil, is returned as it is.
func Explain(err error) error {
	call, ok := errors.AsType[*smithy.OperationError](err)
	if !ok {
		return err
	}
	return explained{strings.Replace(err.Error(), call.Error(), describe(call), 1), err}
}

type explained struct {
	text  string
	cause error
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.cause }

func describe(call *smithy.OperationError) string {
	// A call may fail because another did, such as the one that assumes a role.
	if inner, ok := errors.AsType[*smithy.OperationError](call.Err); ok {
		return describe(inner)
	}
	if refusal, ok := errors.AsType[smithy.APIError](call); ok {
		// What follows these words is opaque, or repeats the signed request with its session token.
		message, _, _ := strings.Cut(refusal.ErrorMessage(), "Encoded authorization failure message")
		message, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
		return strings.TrimRight(fmt.Sprintf("%s answered %s with %s: %s", call.ServiceID, call.OperationName, refusal.ErrorCode(), message), ":. ")
	}
	cause := call.Err
	for next := cause; next != nil; next = errors.Unwrap(next) {
		cause = next
	}
	if request, ok := errors.AsType[*url.Error](call); ok {
		if address, err := url.Parse(request.URL); err == nil {
			return fmt.Sprintf("%s did not answer %s: %v", address.Host, call.OperationName, cause)
		}
	}
	return fmt.Sprintf("the call %s to %s failed: %v", call.OperationName, call.ServiceID, cause)
}
