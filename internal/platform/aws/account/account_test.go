package account

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"slipway/internal/platform/aws/layout"
)

// isolate leaves the SDK no credentials but the given key, and nowhere to look for others.
func isolate(t *testing.T, key string) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_ACCESS_KEY_ID", key)
	t.Setenv("AWS_SECRET_ACCESS_KEY", key)
}

// served opens an account in eu-west-1 whose EC2 and IAM are a handler.
func served(t *testing.T, handler http.HandlerFunc) *Account {
	t.Helper()
	isolate(t, "dummy")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	account, err := Open(t.Context(), "eu-west-1", []layout.Endpoint{{Name: "ec2", URL: server.URL}, {Name: "iam", URL: server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	return account
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>1</RequestID></Response>", code, message)
}

func TestNoCredentialsSaysHowToGiveSome(t *testing.T) {
	isolate(t, "")
	if _, err := Open(t.Context(), "", nil); err == nil || !strings.HasPrefix(err.Error(), "there are no AWS credentials; set AWS_PROFILE") {
		t.Errorf("got %v", err)
	}
}

func TestAGlobalServiceIsSignedForItsHomeAtAnyAddress(t *testing.T) {
	var signature string
	account := served(t, func(w http.ResponseWriter, r *http.Request) {
		signature = r.Header.Get("Authorization")
		w.WriteHeader(http.StatusForbidden)
	})
	if _, err := account.IAM.GetUser(t.Context(), &iam.GetUserInput{}); err == nil || !strings.Contains(signature, "/us-east-1/iam/") {
		t.Errorf("got %v, for a request signed as %s", err, signature)
	}
}

func TestACallWithoutATokenIsRepeatedOnlyWhenThrottled(t *testing.T) {
	calls := 0
	account := served(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls++; calls == 1 {
			refuse(w, http.StatusServiceUnavailable, "RequestLimitExceeded", "Slow down.")
		} else {
			refuse(w, http.StatusInternalServerError, "InternalError", "Oops.")
		}
	})
	if _, err := account.EC2.CreateVpc(t.Context(), &ec2.CreateVpcInput{}, Once); calls != 2 || !Unsure(err) {
		t.Errorf("%d calls ended in %v", calls, err)
	}
}

func TestErrorsAreWordedForUsers(t *testing.T) {
	account := served(t, func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusForbidden, "UnauthorizedOperation", "You may not. Encoded authorization failure message: abc")
	})
	_, err := account.EC2.CreateVpc(t.Context(), &ec2.CreateVpcInput{})
	err = Explain(fmt.Errorf("cannot go on: %w", err))
	if want := "cannot go on: EC2 answered CreateVpc with UnauthorizedOperation: You may not"; err.Error() != want || !Denied(err) || Unsure(err) {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestAnAddressIsSignedWithCredentialsThatOutlastABoot(t *testing.T) {
	isolate(t, "dummy")
	for lasts, want := range map[time.Duration]string{2 * time.Minute: "KEY2", 50 * time.Minute: "KEY1"} {
		sessions := 0
		account := connect(aws.Config{Region: "eu-west-1", Credentials: aws.NewCredentialsCache(aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			sessions++
			return aws.Credentials{AccessKeyID: fmt.Sprint("KEY", sessions), SecretAccessKey: "dummy", CanExpire: true, Expires: time.Now().Add(lasts)}, nil
		}))}, nil)
		if address, err := account.SignedAddress(t.Context(), "bucket", "key", time.Hour); err != nil || !strings.Contains(address, "Credential="+want) {
			t.Errorf("with %s left, got %s, %v; want it signed by %s", lasts, address, err, want)
		}
	}
}

func TestServicesAndRoundsOfCallsShareConnections(t *testing.T) {
	const atOnce = 40
	var arrived sync.WaitGroup
	var clients sync.Map
	var connections atomic.Int64
	account := served(t, func(w http.ResponseWriter, r *http.Request) {
		if _, known := clients.LoadOrStore(r.RemoteAddr, true); !known {
			connections.Add(1)
		}
		arrived.Done()
		arrived.Wait()
		refuse(w, http.StatusForbidden, "AccessDenied", "no")
	})
	for _, call := range []func(){
		func() { _, _ = account.EC2.DescribeVpcs(t.Context(), &ec2.DescribeVpcsInput{}) },
		func() { _, _ = account.IAM.ListRoles(t.Context(), &iam.ListRolesInput{}) },
	} {
		var round sync.WaitGroup
		arrived.Add(atOnce)
		for range atOnce {
			round.Go(call)
		}
		round.Wait()
	}
	// A connection may still be on its way back to the pool when the second round begins.
	if got := connections.Load(); got < atOnce || got > atOnce*3/2 {
		t.Errorf("two rounds of %d calls took %d connections", atOnce, got)
	}
}
