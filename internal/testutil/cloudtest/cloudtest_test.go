package cloudtest

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
)

type plain struct{}

func (plain) Describe(r *http.Request, _ []byte) Call {
	return Call{Name: r.Method, Mutates: r.Method != http.MethodGet}
}

func (plain) Reject(w http.ResponseWriter, _ *http.Request, _ Fault) {
	w.WriteHeader(http.StatusTeapot)
}

// status is 0 if there was no answer.
func status(ctx context.Context, client *http.Client, method, url string) int {
	request, _ := http.NewRequestWithContext(ctx, method, url, nil)
	response, err := client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestProxyAnswersOnlyForItsHosts(t *testing.T) {
	proxy := NewProxy(t)
	proxy.Serve("*.cloud.test", http.NotFoundHandler())
	for url, want := range map[string]int{"https://a.b.cloud.test": http.StatusNotFound, "https://other.test": 0, "http://a.cloud.test": http.StatusForbidden} {
		if got := status(t.Context(), proxy.Client(), http.MethodGet, url); got != want {
			t.Errorf("%s: got %d, want %d", url, got, want)
		}
	}
	if got := slices.Sorted(slices.Values(proxy.Refused())); !slices.Equal(got, []string{"a.cloud.test", "other.test"}) {
		t.Errorf("refused %v", got)
	}
}

func TestFaultsStrikeBeforeOrAfterTheEffect(t *testing.T) {
	for fault, want := range map[Fault]struct{ effects, status int }{
		FailBefore: {2, http.StatusTeapot}, FailAfter: {3, http.StatusTeapot}, HangBefore: {2, 0}, HangAfter: {3, 0},
	} {
		var faults Faults
		var effects atomic.Int32
		proxy := NewProxy(t)
		proxy.Serve("cloud.test", faults.Wrap(plain{}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { effects.Add(1) })))
		struck := faults.Inject(AtMutation(2, fault))
		ctx, cancel := context.WithCancel(t.Context())
		if want.status == 0 {
			go func() { <-struck; cancel() }()
		}
		var last int
		for _, method := range []string{http.MethodPut, http.MethodGet, http.MethodPut} {
			last = status(ctx, proxy.Client(), method, "https://cloud.test")
		}
		cancel()
		if mutations := len(Mutations(faults.Take())); mutations != 2 || last != want.status || int(effects.Load()) != want.effects {
			t.Errorf("%s: %d mutations, status %d, %d effects", fault, mutations, last, effects.Load())
		}
	}
}
