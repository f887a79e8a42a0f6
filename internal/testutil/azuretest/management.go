package azuretest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// request is a call to Resource Manager.
type request struct {
	*http.Request
	path  id
	query url.Values
	body  Object
	// matched holds what the groups of its route's pattern matched.
	matched []string
}

type reply struct {
	status int
	header http.Header
	body   any
	// takes is how long it is in coming.
	takes time.Duration
}

func ok(body any) (reply, error) { return reply{status: http.StatusOK, body: body}, nil }

// fault is a refusal, with the code that Azure gives it.
type fault struct {
	status        int
	code, message string
}

func (f *fault) Error() string { return f.code + ": " + f.message }

func refuse(status int, code, format string, args ...any) error {
	return &fault{status, code, fmt.Sprintf(format, args...)}
}

func invalid(code, format string, args ...any) error {
	return refuse(http.StatusBadRequest, code, format, args...)
}

func conflict(code, format string, args ...any) error {
	return refuse(http.StatusConflict, code, format, args...)
}

func replyTo(err error) reply {
	f, isFault := errors.AsType[*fault](err)
	if !isFault {
		f = &fault{http.StatusInternalServerError, "InternalServerError", err.Error()}
	}
	answer := reply{status: f.status, body: Object{"error": Object{"code": f.code, "message": f.message}}}
	if f.status == http.StatusTooManyRequests {
		answer.header = http.Header{"Retry-After": {"1"}}
	}
	return answer
}

func (r reply) text() string {
	if r.body == nil {
		return ""
	}
	data, _ := json.Marshal(r.body) // It holds only what JSON can.
	return string(data)
}

func (r reply) send(w http.ResponseWriter) {
	time.Sleep(r.takes)
	maps.Copy(w.Header(), r.header)
	if r.body != nil {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.text()) // The client may have been killed.
}

// Exchange is a request to Resource Manager, and its answer.
type Exchange struct {
	Method string
	// URL is its path and query.
	URL string
	// Kind is the type of the resource, or of the items of the list, that was asked for. Other calls have none.
	Kind              string
	Status            int
	Header            http.Header
	Request, Response string
}

// Traffic returns all exchanges so far.
func (s *Server) Traffic() []Exchange {
	defer s.lock()()
	return slices.Clone(s.traffic)
}

// pathOf drops the slash that clients put before the one that a scope has.
func pathOf(r *http.Request) id {
	return id(strings.TrimSuffix(strings.ReplaceAll(r.URL.Path, "//", "/"), "/"))
}

func (s *Server) serveManagement(w http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err == nil {
		s.exchange(&request{Request: r, path: pathOf(r), query: r.URL.Query()}, body).send(w)
	}
}

func (s *Server) exchange(r *request, body []byte) reply {
	defer s.lock()()
	answer, err := s.answer(r, body)
	if err != nil {
		answer = replyTo(err)
	}
	exchange := Exchange{Method: r.Method, URL: r.URL.RequestURI(), Status: answer.status, Header: answer.header, Request: string(body), Response: answer.text()}
	if kind := s.kindAt(r.path); kind != nil {
		exchange.Kind = kind.name
	}
	s.traffic = append(s.traffic, exchange)
	return answer
}

func (s *Server) answer(r *request, body []byte) (reply, error) {
	if err := s.authenticate(r); err != nil {
		return reply{}, err
	}
	switch {
	case r.path.within("/subscriptions") && !r.path.is("/subscriptions") && !r.path.within(subscription):
		return reply{}, refuse(http.StatusNotFound, "SubscriptionNotFound", "There is no subscription %s.", strings.Split(string(r.path), "/")[2])
	case r.query.Get("api-version") == "":
		return reply{}, invalid("MissingApiVersionParameter", "Every request needs an api-version.")
	case len(body) > 0 && json.Unmarshal(body, &r.body) != nil:
		return reply{}, invalid("InvalidRequestContent", "The body is not a JSON object.")
	}
	if err := s.throttle(r); err != nil {
		return reply{}, err
	}
	if token := r.query.Get(skipToken); token != "" {
		return s.page(r, s.pages[token])
	}
	return s.route(r)
}

// Throttle has one in so many requests refused for a second.
func (s *Server) Throttle(every int) {
	defer s.lock()()
	s.throttleEvery = every
}

// throttle refuses some requests, and refuses them afresh if they come back before they were told to.
func (s *Server) throttle(r *request) error {
	call := r.Method + r.URL.RequestURI()
	until, repeated := s.throttled[call]
	delete(s.throttled, call)
	s.requests++
	every := s.throttleEvery
	if repeated && time.Now().Before(until) || !repeated && every > 0 && s.requests%every == 0 {
		s.throttled[call] = time.Now().Add(time.Second)
		return refuse(http.StatusTooManyRequests, "SubscriptionRequestsThrottled", "The subscription has made too many requests; try again in a second.")
	}
	return nil
}
