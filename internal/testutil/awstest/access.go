package awstest

import "net/http"

func accessRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"sts:GetCallerIdentity":             call.callerIdentity,
		"iam:SimulatePrincipalPolicy":       call.simulate,
		"iam:SimulateCustomPolicy":          call.simulate,
		"iam:GetUser":                       call.getUser,
		"iam:RemoveRoleFromInstanceProfile": call.removeRole,
		"iam:ListRoles":                     call.listWithoutTags,
		"iam:ListUsers":                     call.listWithoutTags,
		"iam:ListInstanceProfiles":          call.listWithoutTags,
	}[operation]
}

// Deny refuses the actions that match patterns such as "ec2:Create*", in calls and in simulations. It replaces any earlier list.
func (a *Account) Deny(patterns ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.denied = patterns
}

func (a *Account) denies(action string) bool { return matches(a.denied, action) }

// caller is the IAM user whose keys are in Env.
func (c call) caller() []*node {
	return []*node{leaf("Arn", "arn:aws:iam::"+c.account.id+":user/installer"), leaf("UserId", "AIDASTANDIN0000000000")}
}

func (c call) callerIdentity() reply {
	return c.succeed(append(c.caller(), leaf("Account", c.account.id))...)
}

func (c call) getUser() reply {
	if c.params.Has("UserName") {
		return c.forward()
	}
	return c.succeed(branch("User", append(c.caller(), leaf("UserName", "installer"))...))
}

func (c call) simulate() reply {
	results := branch("EvaluationResults")
	for _, action := range c.numbered("ActionNames.member.%d") {
		decision := "allowed"
		if c.account.denies(action) {
			decision = "implicitDeny"
		}
		results.kids = append(results.kids, branch("member", leaf("EvalActionName", action), leaf("EvalResourceName", "*"), leaf("EvalDecision", decision)))
	}
	return c.succeed(results)
}

// removeRole keeps moto from breaking on a role that is not there.
func (c call) removeRole() reply {
	if role := c.params.Get("RoleName"); !c.lookUp(profiles, c.params.Get("InstanceProfileName")).has("RoleName", role) {
		return c.fail(http.StatusNotFound, "NoSuchEntity", "the profile has no role "+role)
	}
	return c.forward()
}

// listWithoutTags leaves them out, as IAM's lists do.
func (c call) listWithoutTags() reply {
	result := c.forward()
	for _, item := range result.doc.every() {
		item.drop("Tags")
	}
	return result
}
