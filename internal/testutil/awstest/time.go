package awstest

import (
	"slices"
	"strings"
	"time"
)

// How long AWS takes, before Behaviour.TimeScale. It publishes few figures, so most rest on the stage
// times in openshift/installer's pull request 9544 or are assumptions. All else takes no time.
const (
	// The network stage took 5m08s without NAT gateways. Assumed: nearly all went on two balancers in turn.
	balancerCreation = 150 * time.Second
	// The DNS stage took 32s. Route 53's API reference allows about 60s.
	dnsPropagation = 32 * time.Second
	// The machines stage took 45s. Assumed: all went on waiting for instances to run.
	instanceLaunch = 45 * time.Second

	// Assumptions.
	natCreation         = 100 * time.Second
	imageCopy           = 300 * time.Second
	profilePropagation  = 10 * time.Second
	instanceTermination = 60 * time.Second
	natDeletion         = 60 * time.Second
	// A deleted balancer is gone at once, but its interfaces stay this long.
	interfaceRelease = 40 * time.Second
)

// The longest chains of delays that no installer can avoid, for a cluster with a new VPC in a region that has its image.
const (
	// CreatePath has machines start once they have a way out, a profile and names to look up, which need only that the balancers exist.
	CreatePath = max(balancerCreation, max(natCreation, profilePropagation, dnsPropagation)+instanceLaunch)
	// DestroyPath ends the machines before the balancers, which their operators would make again. NAT gateways need not wait.
	DestroyPath = max(natDeletion, instanceTermination+interfaceRelease)
)

// chore is what AWS does some time after it has answered.
type chore struct {
	due time.Time
	do  func()
}

func (c call) later(takes time.Duration, do func()) {
	c.account.chores = append(c.account.chores, chore{time.Now().Add(c.Scaled(takes)), do})
}

func (a *Account) doChores() {
	now := time.Now()
	a.chores = slices.DeleteFunc(a.chores, func(chore chore) bool {
		if !chore.due.After(now) {
			chore.do()
		}
		return !chore.due.After(now)
	})
}

// Ready returns the time from which all that has been made is ready for use.
func (a *Account) Ready() (latest time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, made := range a.made {
		if made.ready.After(latest) {
			latest = made.ready
		}
	}
	return latest
}

func (c call) noteBirth(k *kind, id string) {
	if c.account.made[id] == nil {
		c.account.made[id] = &resource{name: c.subject(), born: time.Now(), ready: time.Now().Add(c.Scaled(k.takes))}
	}
}

// deleteSlowly has a resource show as being deleted until it is.
func (c call) deleteSlowly(id string, takes time.Duration, do func()) {
	if made := c.account.made[id]; !made.beingDeleted {
		made.beingDeleted = true
		c.later(takes, do)
	}
}

// showState corrects a resource's state, since moto does all at once.
func (c call) showState(k *kind, item *node) {
	switch made := c.account.made[item.get(k.id)]; {
	case k.state == "" || made == nil || k.gone(item):
	case made.beingDeleted:
		k.stateIn(item).text = k.deleting
	case time.Now().Before(made.ready):
		k.stateIn(item).text = k.pending
	}
}

// usable reports whether a resource is neither pending nor on its way out.
func (c call) usable(id string) bool {
	made := c.account.made[id]
	return made == nil || !made.beingDeleted && !time.Now().Before(made.ready)
}

// fresh reports whether word of a resource has yet to spread.
func (c call) fresh(id string, lag time.Duration) bool {
	made := c.account.made[id]
	return made != nil && time.Since(made.born) < lag
}

// tooSoon refuses a call that names a fresh resource, as EC2's guide to eventual consistency warns that it may.
func (c call) tooSoon() (reply, bool) {
	for name := range c.params {
		id := c.params.Get(name)
		if strings.HasPrefix(name, "Filter.") || !c.fresh(id, c.Lag) || anyID.FindString(id) != id {
			continue
		}
		k := findKind(func(k *kind) bool { return k.unknown != "" && c.lookUp(k, id) != nil })
		switch {
		case k == subnets && c.service == elb:
			return c.refuse("SubnetNotFound", "the subnet '%s' does not exist", id), true
		case k == vpcs && c.service == elb:
			return c.refuse("ValidationError", "The VPC ID '%s' is not found", id), true
		case k == groups && c.service == elb:
			return c.refuse("InvalidSecurityGroup", "the security group '%s' does not exist", id), true
		case k != nil && c.service == ec2:
			return c.missing(k, id), true
		}
	}
	return reply{}, false
}
