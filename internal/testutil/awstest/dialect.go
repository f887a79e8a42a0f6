package awstest

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"slipway/internal/testutil/cloudtest"
)

// dialect is the account as cloudtest sees it.
type dialect struct{ *Account }

func (d dialect) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if request := readRequest(r, body); forged(r, request.region) {
		request.deny().write(w)
	} else {
		d.answer(request).write(w)
	}
}

func (dialect) Reject(w http.ResponseWriter, r *http.Request, fault cloudtest.Fault) {
	switch request := readRequest(r, nil); fault {
	case cloudtest.Throttle:
		request.throttle().write(w)
	case cloudtest.LoseAfter:
		request.fail(http.StatusInternalServerError, "InternalError", "the stand-in lost its reply").write(w)
	default:
		request.refuse("InjectedFault", "the stand-in failed this call").write(w)
	}
}

// Describe makes a call's target of the names in it, and a digest of all else that is not left to chance.
func (d dialect) Describe(r *http.Request, body []byte) cloudtest.Call {
	request := readRequest(r, body)
	described := cloudtest.Call{Name: request.operation(), Mutates: request.mutates()}
	if !described.Mutates {
		return described
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	names := []string{request.subject()}
	values := request.values()
	for i, value := range values {
		values[i] = d.steady(value, func(id string) string {
			if made := d.made[id]; made != nil {
				names = append(names, made.name)
				return made.name
			}
			return ""
		})
	}
	slices.Sort(values)
	slices.Sort(names[1:])
	described.Target = strings.TrimSpace(fmt.Sprintf("%s #%.3x", strings.Join(slices.Compact(names), " "), sha256.Sum256([]byte(strings.Join(values, "\n")))))
	return described
}

// subject is the name that a request gives, if any.
func (r *request) subject() string {
	if r.service == s3 {
		return r.path
	}
	for name, values := range r.params {
		if tag, isKey := strings.CutSuffix(name, ".Key"); isKey && values[0] == "Name" {
			return r.params.Get(tag + ".Value")
		}
	}
	for _, name := range []string{"Name", "GroupName", "InstanceProfileName", "RoleName", "LoadBalancerName"} {
		if r.params.Has(name) {
			return r.params.Get(name)
		}
	}
	return parse(r.body).get("Name")
}

func (r *request) values() []string {
	values := []string{r.path}
	if r.service == s3 {
		return values
	}
	for name := range r.params {
		if name != "ClientToken" && name != "UserData" {
			values = append(values, r.params.Get(name))
		}
	}
	for _, field := range parse(r.body).every() {
		if field.name != "CallerReference" {
			values = append(values, field.text)
		}
	}
	return values
}

var (
	// anyID matches the IDs of EC2, EFS and Route 53.
	anyID = regexp.MustCompile(`\b(?:[a-z]+-[0-9a-f]{8}(?:[0-9a-f]{9})?|[0-9A-Z]{22})\b`)
	// arnTail matches the part of an ARN that load balancing or KMS makes up.
	arnTail = regexp.MustCompile(`/[0-9a-f][0-9a-f-]{15,}\b`)
)

// steady rewrites a text so that it is the same in any account, with names in the place of IDs.
func (a *Account) steady(text string, name func(id string) string) string {
	text = arnTail.ReplaceAllString(strings.ReplaceAll(text, a.id, "ACCOUNT"), "")
	return anyID.ReplaceAllStringFunc(text, func(id string) string {
		prefix, _, found := strings.Cut(id, "-")
		if !found {
			prefix = "zone"
		}
		return prefix + "(" + name(id) + ")"
	})
}
