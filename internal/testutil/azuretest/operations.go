package azuretest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// polling is how the end of an operation is learnt.
type polling int

const (
	atOnce polling = iota
	// byStatus answers with the resource, and a status to poll in Azure-AsyncOperation.
	byStatus
	// byLocation answers 202, as does its Location until the end.
	byLocation
	// byBoth answers 202 with both headers.
	byBoth
)

const (
	// longestUpdate is how long it nominally takes at most to change what exists.
	longestUpdate = 10 * time.Second
	// unwatched is how long an operation that nobody polls lasts when operations take no time.
	unwatched = 100 * time.Millisecond
)

// operation is a long-running one.
type operation struct {
	name     string
	resource *resource
	due      time.Time
	finish   func() error
	done     bool
	err      error
}

type lateFailure struct {
	call *regexp.Regexp
	err  error
}

// FailLate has the next long-running operation whose "METHOD ID" matches be accepted and then fail.
// The resource is left in the state Failed.
func (s *Server) FailLate(pattern, code, message string) {
	defer s.lock()()
	s.failures = append(s.failures, lateFailure{regexp.MustCompile("(?i)" + pattern), conflict(code, "%s", message)})
}

// due returns when something that begins now will end.
func (s *Server) due(nominal time.Duration) time.Time {
	return time.Now().Add(cmp.Or(s.behaviour.Scaled(nominal), unwatched))
}

func (s *Server) begin(r *request, subject *resource, state string, style polling, takes time.Duration, finish func() error) reply {
	if earlier := subject.busy; earlier != nil {
		earlier.done, earlier.err = true, conflict("OperationPreempted", "A later operation took the place of this one.")
	}
	op := &operation{name: guid("operation", s.next()), resource: subject, due: s.due(takes), finish: finish}
	if n := slices.IndexFunc(s.failures, func(f lateFailure) bool { return f.call.MatchString(r.Method + " " + string(r.path)) }); n >= 0 {
		failure := s.failures[n].err
		op.finish, s.failures = func() error { return failure }, slices.Delete(s.failures, n, n+1)
	}
	subject.state, subject.busy = state, op
	s.operations[op.name] = op
	return s.accepted(r, op, style)
}

func (s *Server) accepted(r *request, op *operation, style polling) reply {
	base := "https://" + s.cloud.management + string(subscription)
	if provider, _, _ := strings.Cut(op.resource.kind.name, "/"); op.resource.kind.name != groups {
		base += "/providers/" + provider + "/locations/" + op.resource.location()
	}
	header, end := http.Header{}, fmt.Sprintf("/%s?api-version=%s", op.name, r.query.Get("api-version"))
	if style != byLocation {
		header.Set("Azure-AsyncOperation", base+"/operations"+end)
	}
	if style != byStatus {
		header.Set("Location", base+"/operationResults"+end)
	}
	return reply{status: http.StatusAccepted, header: header}
}

// finishBy ends, in order, the operations that are due by a time.
func (s *Server) finishBy(now time.Time) {
	due := slices.DeleteFunc(slices.Collect(maps.Values(s.operations)), func(op *operation) bool { return op.done || op.due.After(now) })
	slices.SortStableFunc(due, func(a, b *operation) int { return a.due.Compare(b.due) })
	for _, op := range due {
		s.finish(op)
	}
}

func (s *Server) finish(op *operation) {
	if op.done {
		return
	}
	r := op.resource
	op.done, r.busy, r.state = true, nil, succeeded
	if op.err = op.finish(); op.err != nil && r.kind.name != groups {
		r.state = failed
		r.failure, _ = errors.AsType[*fault](op.err)
	}
	s.touch(r)
}

// Settle ends all operations that are under way.
func (s *Server) Settle() {
	defer s.lock()()
	s.finishBy(time.Now().Add(24 * time.Hour))
	clear(s.copies)
}

func (s *Server) poll(r *request) (reply, error) {
	op := s.operations[r.matched[1]]
	if op == nil {
		return reply{}, refuse(http.StatusNotFound, "NotFound", "There is no such operation.")
	}
	if s.behaviour.TimeScale == 0 {
		s.finish(op)
	}
	if r.matched[0] == "operations" {
		return ok(op.status())
	}
	switch result := s.lookup(op.resource.id); {
	case !op.done:
		return s.accepted(r, op, byLocation), nil
	case op.err != nil || result == nil:
		return reply{status: http.StatusOK}, op.err
	default:
		return ok(s.view(result))
	}
}

func (op *operation) status() Object {
	switch {
	case !op.done:
		return Object{"status": "InProgress"}
	case op.err != nil:
		return Object{"status": failed, "error": asObject(replyTo(op.err).body)["error"]}
	}
	return Object{"status": succeeded}
}
