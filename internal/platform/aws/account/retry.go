package account

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

const (
	// Throttling passes, and is waited out. A service that is down or out of reach is soon reported.
	throttledAttempts = 25
	failedAttempts    = 6
	longestPause      = 10 * time.Second
)

type retryer struct{ *retry.Standard }

// patient backs off with jitter. It has no budget of retries, which many calls side by side would use up at once.
func patient() aws.Retryer {
	return retryer{retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.MaxBackoff, o.RateLimiter = throttledAttempts, longestPause, ratelimit.None
	})}
}

func (r retryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	if attempt >= failedAttempts && !throttled(err) {
		return 0, err
	}
	return r.Standard.RetryDelay(attempt, err)
}

func throttled(err error) bool {
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}

// Briefly is for a call that a command can do without. In a network
// that has no way to its service, all its attempts would take minutes.
func Briefly[T any](ctx context.Context, call func(context.Context) (T, error)) (T, error) {
	const limit = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return call(ctx)
}

// Once is the option for a call that has no client token, and so would make a second
// resource if it were repeated after a reply was lost. It is repeated only when throttled.
func Once(o *ec2.Options) { o.Retryer = wary{o.Retryer} }

type wary struct{ aws.Retryer }

func (wary) IsErrorRetryable(err error) bool { return throttled(err) }

// Unsure reports whether a call that failed may have taken effect all the same.
func Unsure(err error) bool {
	if _, unanswered := errors.AsType[*smithyhttp.RequestSendError](err); unanswered {
		return true
	}
	reply, answered := errors.AsType[*smithyhttp.ResponseError](err)
	return answered && reply.HTTPStatusCode()/100 != 4 && !throttled(err)
}
