package awstest

import (
	"fmt"
	"net/http"

	"slipway/internal/testutil/cloudtest"
)

// call is a request on its way through the strict layer. The account is locked meanwhile.
type call struct {
	account *Account
	*request
	cloudtest.Behaviour
}

// rule returns what answers an operation. Where AWS and moto agree, that is moto.
func rule(operation string) func(call) reply {
	for _, rules := range []func(string) func(call) reply{networkRule, deletionRule, machineRule, balancerRule, dnsRule, bucketRule, accessRule, quotaRule, taggingRule} {
		if found := rules(operation); found != nil {
			return found
		}
	}
	return call.forward
}

// answer is what a client hears.
func (a *Account) answer(r *request) reply {
	a.mu.Lock()
	defer a.mu.Unlock()
	answer := call{a, r, a.behaviour}.serve()
	if rewording := a.rewordings[r.operation()]; rewording != nil {
		answer.body, answer.doc = []byte(rewording.Replace(string(answer.bytes()))), nil
	}
	return answer
}

func (c call) serve() reply {
	c.account.doChores()
	if c.service == "" || c.account.denies(c.operation()) {
		return c.deny()
	}
	if refusal, tooSoon := c.tooSoon(); tooSoon {
		return refusal
	}
	if !c.mutates() {
		return c.list(rule(c.operation()))
	}
	answer := c.once(rule(c.operation()))
	if kind := kindMadeBy(c.operation()); kind != nil && answer.ok() {
		c.noteBirth(kind, answer.doc.get(kind.id))
		c.showState(kind, answer.doc)
	}
	return answer
}

// forward passes the call to moto.
func (c call) forward() reply { return c.account.send(c.request) }

// send asks moto, unless it has answered the same since its last change.
func (a *Account) send(r *request) reply {
	target, body := r.encode()
	question := fmt.Sprint(r.region, r.method, r.action, target, string(body))
	answer, known := a.reads[r.service][question]
	if !known {
		var err error
		if answer, err = a.sendDisguised(r); err != nil || answer.status >= http.StatusInternalServerError {
			a.tb.Errorf("moto broke on %s %s %.2000s: %v %.2000s", r.operation(), target, body, err, answer.body)
			return r.refuse("StandInBroke", "moto broke")
		}
	}
	switch {
	case r.mutates():
		a.forget(r)
	case a.reads[r.service] == nil:
		a.reads[r.service] = map[string]reply{question: answer}
	default:
		a.reads[r.service][question] = answer
	}
	if r.action != "GetObject" {
		answer.doc = parse(answer.body)
	}
	return answer
}

// sendDisguised hides where moto's names differ from AWS's.
func (a *Account) sendDisguised(r *request) (reply, error) {
	switch r.service {
	case s3:
		return a.sendToBucket(r)
	case elb:
		return a.sendToBalancers(r)
	default:
		return a.moto.send(a.id, r)
	}
}

// forget drops the answers that a change may have outdated.
func (a *Account) forget(change *request) {
	delete(a.reads, change.service)
	switch {
	case change.service == efs || change.action == "CreateLoadBalancer":
		delete(a.reads, ec2)
	case change.action == "TerminateInstances":
		delete(a.reads, elb)
	}
}

// must returns the document of a reply to one of this package's own requests.
func (a *Account) must(r *request, answer reply) *node {
	if !answer.ok() {
		a.tb.Errorf("the stand-in's own %s failed: %s", r.operation(), answer.bytes())
	}
	return answer.doc
}

// ask goes straight to moto, in the call's region.
func (c call) ask(service, action string, pairs ...string) *node {
	r := formRequest(service, c.region, action, pairs...)
	return c.account.must(r, c.account.send(r))
}

// fetch reads a path straight from moto.
func (c call) fetch(service, target string) reply {
	return c.account.send(restRequest(service, c.region, http.MethodGet, target, nil))
}

// inspect locks the account, and gives the means to read its region.
func (a *Account) inspect(read func(call)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.doChores()
	read(call{account: a, request: &request{region: a.region}})
}
