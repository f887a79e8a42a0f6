package cloudtest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Call is one request to a cloud.
type Call struct {
	// Name is the operation, such as "ec2:CreateSubnet" or "PUT Microsoft.Network/virtualNetworks".
	Name string
	// Target tells a mutating call from the others of its name. It is the same when the call is repeated, even by another run.
	Target  string
	Mutates bool
}

func (c Call) String() string { return c.Name + " " + c.Target }

// Fault is what goes wrong with a call.
type Fault string

// The faults. Those that say "after" let the call take effect first.
const (
	None Fault = ""
	// FailBefore and FailAfter answer with an error that no client retries.
	FailBefore Fault = "fail before"
	FailAfter  Fault = "fail after"
	// HangBefore and HangAfter never answer, so that the caller can be killed.
	HangBefore Fault = "hang before"
	HangAfter  Fault = "hang after"
	// LoseAfter answers with a server error, which clients retry.
	LoseAfter Fault = "lose after"
	Throttle  Fault = "throttle"
)

// Dialect is what Faults must know of a cloud's protocol.
type Dialect interface {
	Describe(r *http.Request, body []byte) Call
	// Reject writes the error for FailBefore, FailAfter, LoseAfter or Throttle.
	Reject(w http.ResponseWriter, r *http.Request, fault Fault)
}

// Faults records the calls to a cloud, and spoils those that a test picks. The zero value is ready.
type Faults struct {
	mu     sync.Mutex
	calls  []Call
	choose func(Call) Fault
	struck chan Call
	// busy is held for reading by each call that may yet take effect.
	busy sync.RWMutex
}

// Inject has choose pick the fault of each call from now on, one call at a time; nil picks none.
// The channel gets the first call to be spoilt, once it has had what effect it will.
func (f *Faults) Inject(choose func(Call) Fault) <-chan Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.choose, f.struck = choose, make(chan Call, 1)
	return f.struck
}

// AtMutation picks a fault for the nth mutating call, counting from 1.
func AtMutation(n int, fault Fault) func(Call) Fault {
	return func(call Call) Fault {
		if call.Mutates {
			if n--; n == 0 {
				return fault
			}
		}
		return None
	}
}

// Take waits for the calls under way to take effect, and returns all since the last Take, spoilt or not.
func (f *Faults) Take() []Call {
	f.busy.Lock()
	defer f.busy.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	calls := f.calls
	f.calls = nil
	return calls
}

// Mutations keeps the calls that mutate.
func Mutations(calls []Call) []Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return !call.Mutates })
}

// Wrap puts the layer in front of a handler. One layer may wrap several.
func (f *Faults) Wrap(dialect Dialect, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch fault := f.pass(dialect.Describe(r, body), next, w, r); fault {
		case None:
		case HangBefore, HangAfter:
			<-r.Context().Done()
		default:
			dialect.Reject(w, r, fault)
		}
	})
}

// pass lets a call have what effect its fault allows.
func (f *Faults) pass(call Call, next http.Handler, w http.ResponseWriter, r *http.Request) Fault {
	f.busy.RLock()
	defer f.busy.RUnlock()
	if r.Context().Err() != nil {
		return HangBefore // Its caller is gone, and it must not take effect after a Take.
	}
	fault, struck := f.record(call)
	switch fault {
	case None:
		next.ServeHTTP(w, r)
		return None
	case FailAfter, HangAfter, LoseAfter:
		next.ServeHTTP(httptest.NewRecorder(), r)
	default:
	}
	select {
	case struck <- call:
	default:
	}
	return fault
}

func (f *Faults) record(call Call) (fault Fault, struck chan<- Call) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls = append(f.calls, call)
	if f.choose != nil {
		fault = f.choose(call)
	}
	return fault, f.struck
}
