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
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/account"
	"slipway/internal/preflight"
)

const (
	permissionsSubject = "IAM permissions"
	// A simulation cannot see every condition of an organisation's policies, so there has to be a way round it.
	skipSimulation = "or set credentialsMode to skip this check"
)

func (b *builder) checkPermissions(ctx context.Context) []preflight.Check {
	only := func(status preflight.Status, err error) []preflight.Check {
		return []preflight.Check{softened(status, preflight.Outcome(preflight.Permission, permissionsSubject, "any install", account.Explain(err)))}
	}
	caller, err := b.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return only(preflight.Failed, err)
	}
	if b.order.Config.CredentialsMode != "" {
		return append(only(preflight.Unchecked, errors.New("credentialsMode is set")), b.checkManualCredentials()...)
	}
	needed := where(AllPermissions(), func(p Permissions) bool { return p.needed != nil && p.needed(b.design) })
	denied, err := b.simulate(ctx, *caller.Arn, slices.Concat(append(mapped(needed, func(p Permissions) []string { return p.Actions }), mintActions(), passthroughActions())...))
	if err != nil {
		return only(preflight.Warning, fmt.Errorf("cannot be checked: %w", err))
	}
	lacking := func(actions []string) []string {
		return where(actions, func(action string) bool { return slices.Contains(denied, action) })
	}
	checks := mapped(needed, func(p Permissions) preflight.Check {
		check := preflight.Outcome(preflight.Permission, permissionsSubject, p.Purpose, nil)
		if missing := lacking(p.Actions); len(missing) > 0 {
			check.Status, check.Detail = preflight.Failed, fmt.Sprintf("for %s, %s lacks %s; grant them, %s", p.Purpose, *caller.Arn, strings.Join(missing, ", "), skipSimulation)
		}
		if p.Purpose == destroying {
			return softened(preflight.Warning, check)
		}
		return check
	})
	var unfit error
	if mint, passthrough := lacking(mintActions()), lacking(passthroughActions()); len(mint) > 0 && len(passthrough) > 0 {
		unfit = fmt.Errorf("the cluster can neither make users for its operators, without %s, nor hand them these credentials, without %s; grant one of the two sets, %s",
			strings.Join(mint, ", "), strings.Join(passthrough, ", "), skipSimulation)
	}
	return append(checks, preflight.Outcome(preflight.Permission, permissionsSubject, "the operators' credentials", unfit))
}

// simulate returns the actions that the caller may not take.
func (b *builder) simulate(ctx context.Context, caller string, actions []string) ([]string, error) {
	if strings.HasSuffix(caller, ":root") {
		return nil, errors.New("these are the root user's credentials, which IAM does not simulate and no cluster should hold")
	}
	// A session is not a principal, and its name lacks the path of its role.
	if name, _ := arn.Parse(caller); strings.HasPrefix(name.Resource, "assumed-role/") {
		role, err := b.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &strings.Split(name.Resource, "/")[1]})
		if err != nil {
			return nil, err
		}
		caller = *role.Role.Arn
	}
	input := iam.SimulatePrincipalPolicyInput{
		PolicySourceArn: &caller, ActionNames: distinct(actions), MaxItems: new(int32(principalsPerPage)),
		ContextEntries: []types.ContextEntry{{ContextKeyName: new("aws:RequestedRegion"), ContextKeyType: types.ContextKeyTypeEnumString, ContextKeyValues: []string{b.Region}}},
	}
	return account.All(ctx, b.IAM.SimulatePrincipalPolicy, input, func(page *iam.SimulatePrincipalPolicyOutput) (denied []string) {
		for _, result := range page.EvaluationResults {
			if result.EvalDecision != types.PolicyEvaluationDecisionTypeAllowed {
				denied = append(denied, *result.EvalActionName)
			}
		}
		return denied
	})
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
