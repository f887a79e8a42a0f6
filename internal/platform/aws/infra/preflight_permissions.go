package infra

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/account"
	"slipway/internal/preflight"
)

const (
	permissionsSubject = "IAM permissions"
	// A simulation knows nothing of the resources that a policy may be limited to, so there has to be a way round it.
	skipSimulation = "or set credentialsMode to skip this check"
)

// checkPermissions is given an empty caller if STS did not answer.
func (b *builder) checkPermissions(ctx context.Context, caller arn.ARN) []preflight.Check {
	unknown := func(status preflight.Status, err error) []preflight.Check {
		return []preflight.Check{softened(status, preflight.Outcome(preflight.Permission, permissionsSubject, "any install", account.Explain(err)))}
	}
	if b.order.Config.CredentialsMode != "" {
		return append(unknown(preflight.Unchecked, errors.New("not checked, since credentialsMode is set")), b.checkManualCredentials()...)
	}
	needed := where(allPermissions(), func(p permissions) bool { return p.needed != nil && p.needed(b.design) })
	asked := slices.Concat(mintActions(), passthroughActions())
	for _, p := range needed {
		asked = append(asked, p.actions...)
	}
	denied, err := b.simulate(ctx, caller, asked)
	if err != nil {
		return unknown(preflight.Warning, fmt.Errorf("cannot be checked: %w", err))
	}
	checks := mapped(needed, func(p permissions) preflight.Check { return denied.check(p, caller) })
	// A session's credentials are not those that the cluster gets.
	if roleOfSession(caller) == "" {
		checks = append(checks, denied.checkOperators())
	}
	return checks
}

// denials has as keys the actions that a simulation denied, and says of each whether that is sure to hold for a real call.
type denials map[string]bool

func (d denials) among(actions []string) []string {
	return where(actions, func(action string) bool { _, denied := d[action]; return denied })
}

// check fails only for what would surely stop the install.
func (d denials) check(p permissions, caller arn.ARN) preflight.Check {
	check := preflight.Outcome(preflight.Permission, permissionsSubject, p.purpose, nil)
	missing := d.among(p.actions)
	switch sure := where(missing, func(action string) bool { return d[action] }); {
	case len(sure) > 0 && !p.destroys():
		check.Status, check.Detail = preflight.Failed, fmt.Sprintf("for %s, %s lacks %s; grant them, %s", p.purpose, caller, strings.Join(sure, ", "), skipSimulation)
	case len(sure) > 0:
		check.Status, check.Detail = preflight.Warning, fmt.Sprintf("for %s, %s lacks %s; grant them by then", p.purpose, caller, strings.Join(sure, ", "))
	case len(missing) > 0:
		check.Status = preflight.Warning
		check.Detail = fmt.Sprintf("for %s, %s may lack %s, by conditions or an organisation's policies that cannot be simulated", p.purpose, caller, strings.Join(missing, ", "))
	}
	return check
}

// checkOperators counts every denial, since the cloud credential operator runs this simulation too and believes it.
func (d denials) checkOperators() preflight.Check {
	var unfit error
	if mint, passthrough := d.among(mintActions()), d.among(passthroughActions()); len(mint) > 0 && len(passthrough) > 0 {
		unfit = fmt.Errorf("the cluster can neither make users for its operators, without %s, nor hand them these credentials, without %s; grant one of the two sets, %s",
			listOf(mint), listOf(passthrough), skipSimulation)
	}
	return preflight.Outcome(preflight.Permission, permissionsSubject, "the operators' credentials", unfit)
}

// roleOfSession is "" for a caller that has assumed none.
func roleOfSession(caller arn.ARN) string {
	if parts := strings.Split(caller.Resource, "/"); len(parts) > 1 && parts[0] == "assumed-role" {
		return parts[1]
	}
	return ""
}

// principalOf returns the ARN of the user or role whose policies apply to a caller.
func (s *site) principalOf(ctx context.Context, caller arn.ARN) (string, error) {
	role := roleOfSession(caller)
	switch {
	case caller.Resource == "":
		return "", errors.New("STS did not say whose credentials these are")
	case caller.Resource == "root":
		return "", errors.New("these are the root user's credentials, which IAM does not simulate and no cluster should hold")
	case role == "":
		return caller.String(), nil
	}
	// A session's name lacks the path of its role.
	live, err := s.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &role})
	if err != nil {
		return "", err
	}
	return *live.Role.Arn, nil
}

func (s *site) simulate(ctx context.Context, caller arn.ARN, actions []string) (denials, error) {
	principal, err := s.principalOf(ctx, caller)
	if err != nil {
		return nil, err
	}
	input := iam.SimulatePrincipalPolicyInput{
		PolicySourceArn: &principal, ActionNames: distinct(actions), MaxItems: new(int32(principalsPerPage)),
		ContextEntries: []types.ContextEntry{{ContextKeyName: new("aws:RequestedRegion"), ContextKeyType: types.ContextKeyTypeEnumString, ContextKeyValues: []string{s.Region}}},
	}
	results, err := account.All(ctx, s.IAM.SimulatePrincipalPolicy, input, func(page *iam.SimulatePrincipalPolicyOutput) []types.EvaluationResult { return page.EvaluationResults })
	denied := denials{}
	for _, result := range results {
		if result.EvalDecision != types.PolicyEvaluationDecisionTypeAllowed {
			byOrganization := result.OrganizationsDecisionDetail != nil && !result.OrganizationsDecisionDetail.AllowedByOrganizations
			denied[*result.EvalActionName] = !byOrganization && len(result.MissingContextValues) == 0
		}
	}
	return denied, err
}

// checkManualCredentials looks for the one Secret that shows whether the operators were given any.
func (b *builder) checkManualCredentials() []preflight.Check {
	if b.order.Config.CredentialsMode != installconfig.CredentialsManual {
		return nil
	}
	var absent error
	if b.order.Documents.Find("", "Secret", "cloud-credentials") == nil {
		absent = errors.New("the manifests have no Secret cloud-credentials for the ingress operator, so the install would not finish; add those that ccoctl makes")
	}
	return []preflight.Check{softened(preflight.Warning, preflight.Outcome(preflight.Permission, "Secrets for the operators", "credentialsMode: Manual", absent))}
}
