package infra

import (
	"cmp"
	"context"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// principalsPerPage is the most that IAM lists at once.
const principalsPerPage = 1000

// principal is a role or a user. Its item's ID is its name.
type principal = item[cloud.Kind]

// identities stops looking through the account once it has found nothing, with no instance left that could make more.
func (s *survey) identities(ctx context.Context) ([]cloud.Leftover, error) {
	if s.iamClear {
		return nil, nil
	}
	all, err := s.principals(ctx)
	if err != nil {
		return nil, err
	}
	all = where(all, func(p principal) bool { return s.owns(p.tags) || s.shares(p.tags) })
	left, err := s.profileLeftovers(ctx, where(all, func(p principal) bool { return p.is == KindRole }))
	for _, p := range all {
		switch {
		case p.is == KindRole && s.owns(p.tags):
			left = append(left, unlessLent(p.tags, leftover(p.is, p.id, func(ctx context.Context) error { return s.deleteRole(ctx, &p.id) })))
		case p.is == KindRole:
			left = append(left, released(p.is, p.id, func(ctx context.Context) error {
				return errOf(s.IAM.UntagRole(ctx, &iam.UntagRoleInput{RoleName: &p.id, TagKeys: []string{s.names.ClusterTag()}}))
			}))
		case s.owns(p.tags):
			left = append(left, leftover(p.is, p.id, func(ctx context.Context) error { return s.deleteUser(ctx, &p.id) }))
		}
	}
	s.iamClear = err == nil && len(left) == 0 && len(s.machines) == 0
	return left, err
}

// principals lists all the account's with their tags, for which IAM has no filter. Only one listing includes them.
func (s *site) principals(ctx context.Context) ([]principal, error) {
	input := iam.GetAccountAuthorizationDetailsInput{Filter: []types.EntityType{types.EntityTypeRole, types.EntityTypeUser}, MaxItems: new(int32(principalsPerPage))}
	all, err := account.All(ctx, s.IAM.GetAccountAuthorizationDetails, input, func(page *iam.GetAccountAuthorizationDetailsOutput) []principal {
		return slices.Concat(
			mapped(page.RoleDetailList, func(role types.RoleDetail) principal {
				return principal{id: *role.RoleName, tags: tagsOf(role.Tags), is: KindRole}
			}),
			mapped(page.UserDetailList, func(user types.UserDetail) principal {
				return principal{id: *user.UserName, tags: tagsOf(user.Tags), is: kindUser}
			}))
	})
	if account.Denied(err) {
		return s.principalsOneByOne(ctx)
	}
	return all, err
}

// principalsOneByOne needs only the permissions that openshift-install does, and a call for each.
func (s *site) principalsOneByOne(ctx context.Context) ([]principal, error) {
	roles, rolesErr := account.All(ctx, s.IAM.ListRoles, iam.ListRolesInput{MaxItems: new(int32(principalsPerPage))}, func(page *iam.ListRolesOutput) []principal {
		return mapped(page.Roles, func(role types.Role) principal { return principal{id: *role.RoleName, is: KindRole} })
	})
	users, usersErr := account.All(ctx, s.IAM.ListUsers, iam.ListUsersInput{MaxItems: new(int32(principalsPerPage))}, func(page *iam.ListUsersOutput) []principal {
		return mapped(page.Users, func(user types.User) principal { return principal{id: *user.UserName, is: kindUser} })
	})
	if err := cmp.Or(rolesErr, usersErr); err != nil {
		return nil, err
	}
	return gather(ctx, slices.Concat(roles, users), func(ctx context.Context, p principal) (_ []principal, err error) {
		if p.is == KindRole {
			p.tags, err = s.roleTags(ctx, p.id)
		} else {
			p.tags, err = s.userTags(ctx, p.id)
		}
		// Many accounts keep their administrators out of sight.
		if account.Denied(err) && !strings.HasPrefix(p.id, string(s.names)) {
			return nil, nil
		}
		return []principal{p}, unlessGone(err)
	})
}

func (s *site) userTags(ctx context.Context, name string) (layout.Tags, error) {
	live, err := s.IAM.GetUser(ctx, &iam.GetUserInput{UserName: &name})
	if err != nil {
		return nil, err
	}
	return tagsOf(live.User.Tags), nil
}

// profilesOf allows that IAM goes on listing a role for a while after it is deleted.
func (s *site) profilesOf(ctx context.Context, role string) ([]string, error) {
	names, err := account.All(ctx, s.IAM.ListInstanceProfilesForRole, iam.ListInstanceProfilesForRoleInput{RoleName: &role}, func(page *iam.ListInstanceProfilesForRoleOutput) []string {
		return mapped(page.InstanceProfiles, func(profile types.InstanceProfile) string { return *profile.InstanceProfileName })
	})
	return names, unlessGone(err)
}

// profileLeftovers looks at those with the usual names, those of the cluster's roles, and those that a search by tag suggests.
func (s *survey) profileLeftovers(ctx context.Context, roles []principal) ([]cloud.Leftover, error) {
	usual := mapped([]string{installconfig.MasterPool, installconfig.WorkerPool, cloud.Bootstrap}, s.names.Profile)
	ofRoles, err := gather(ctx, mapped(roles, idOf), s.profilesOf)
	if err != nil {
		return nil, err
	}
	return gather(ctx, distinct(slices.Concat(usual, ofRoles, s.suggestedProfiles(ctx))), func(ctx context.Context, name string) ([]cloud.Leftover, error) {
		profile, err := s.profile(ctx, name)
		switch tags := tagsOf(profile.Tags); {
		case err != nil:
		case s.shares(tags):
			return []cloud.Leftover{released(KindProfile, name, func(ctx context.Context) error {
				return errOf(s.IAM.UntagInstanceProfile(ctx, &iam.UntagInstanceProfileInput{InstanceProfileName: &name, TagKeys: []string{s.names.ClusterTag()}}))
			})}, nil
		case s.owns(tags) || unclaimed(tags) && slices.Contains(usual, name):
			return []cloud.Leftover{unlessLent(tags, leftover(KindProfile, name, func(ctx context.Context) error { return s.deleteProfile(ctx, profile) }))}, nil
		}
		return nil, unlessGone(err)
	})
}

// suggestedProfiles asks once in the region that indexes IAM's tags. Many organisations
// forbid all regions but their own, and many networks reach no other, so a failure is no error.
func (s *survey) suggestedProfiles(ctx context.Context) []string {
	if home := s.Partition.Home; s.homeSearch == nil && home != s.Region && len(s.metadata.ServiceEndpoints) == 0 {
		found, err := account.Briefly(ctx, func(ctx context.Context) (tagSearch, error) {
			return s.searchTags(ctx, s.In(home), "iam:instance-profile")
		})
		if s.homeSearch = &found; err != nil {
			slog.Debug("Cannot search for instance profiles by tag: " + account.Explain(err).Error())
		}
	}
	search := cmp.Or(s.homeSearch, &s.search)
	profiles := where(slices.Concat(search.own, search.shared), func(name arn.ARN) bool { return strings.HasPrefix(name.Resource, "instance-profile/") })
	return mapped(profiles, func(name arn.ARN) string { return path.Base(name.Resource) })
}

func (s *site) removeRole(ctx context.Context, profile, role *string) error {
	return errOf(s.IAM.RemoveRoleFromInstanceProfile(ctx, &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: profile, RoleName: role}))
}

func (s *site) deleteProfile(ctx context.Context, profile types.InstanceProfile) error {
	if err := each(profile.Roles, func(role types.Role) error { return s.removeRole(ctx, profile.InstanceProfileName, role.RoleName) }); err != nil {
		return err
	}
	return errOf(s.IAM.DeleteInstanceProfile(ctx, &iam.DeleteInstanceProfileInput{InstanceProfileName: profile.InstanceProfileName}))
}

func (s *site) deleteRole(ctx context.Context, role *string) error {
	profiles, err := s.profilesOf(ctx, *role)
	err = cmp.Or(err,
		each(profiles, func(profile string) error { return s.removeRole(ctx, &profile, role) }),
		eachListed(ctx, s.IAM.ListRolePolicies, iam.ListRolePoliciesInput{RoleName: role},
			func(page *iam.ListRolePoliciesOutput) []string { return page.PolicyNames },
			func(policy string) error {
				return errOf(s.IAM.DeleteRolePolicy(ctx, &iam.DeleteRolePolicyInput{RoleName: role, PolicyName: &policy}))
			}),
		eachListed(ctx, s.IAM.ListAttachedRolePolicies, iam.ListAttachedRolePoliciesInput{RoleName: role},
			func(page *iam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies },
			func(policy types.AttachedPolicy) error {
				return errOf(s.IAM.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: role, PolicyArn: policy.PolicyArn}))
			}))
	if err != nil {
		return err
	}
	return errOf(s.IAM.DeleteRole(ctx, &iam.DeleteRoleInput{RoleName: role}))
}

// deleteUser removes what the cloud credential operator gives one, and only if that is not enough what an administrator may have added.
func (s *site) deleteUser(ctx context.Context, user *string) error {
	err := cmp.Or(
		eachListed(ctx, s.IAM.ListAccessKeys, iam.ListAccessKeysInput{UserName: user},
			func(page *iam.ListAccessKeysOutput) []types.AccessKeyMetadata { return page.AccessKeyMetadata },
			func(key types.AccessKeyMetadata) error {
				return errOf(s.IAM.DeleteAccessKey(ctx, &iam.DeleteAccessKeyInput{UserName: user, AccessKeyId: key.AccessKeyId}))
			}),
		eachListed(ctx, s.IAM.ListUserPolicies, iam.ListUserPoliciesInput{UserName: user},
			func(page *iam.ListUserPoliciesOutput) []string { return page.PolicyNames },
			func(policy string) error {
				return errOf(s.IAM.DeleteUserPolicy(ctx, &iam.DeleteUserPolicyInput{UserName: user, PolicyName: &policy}))
			}))
	if err != nil {
		return err
	}
	if _, err = s.IAM.DeleteUser(ctx, &iam.DeleteUserInput{UserName: user}); !account.Is(err, "DeleteConflict") {
		return err
	}
	if err := s.detachUser(ctx, user); err != nil {
		return err
	}
	return errOf(s.IAM.DeleteUser(ctx, &iam.DeleteUserInput{UserName: user}))
}

func (s *site) detachUser(ctx context.Context, user *string) error {
	return cmp.Or(
		eachListed(ctx, s.IAM.ListAttachedUserPolicies, iam.ListAttachedUserPoliciesInput{UserName: user},
			func(page *iam.ListAttachedUserPoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies },
			func(policy types.AttachedPolicy) error {
				return errOf(s.IAM.DetachUserPolicy(ctx, &iam.DetachUserPolicyInput{UserName: user, PolicyArn: policy.PolicyArn}))
			}),
		eachListed(ctx, s.IAM.ListGroupsForUser, iam.ListGroupsForUserInput{UserName: user},
			func(page *iam.ListGroupsForUserOutput) []types.Group { return page.Groups },
			func(group types.Group) error {
				return errOf(s.IAM.RemoveUserFromGroup(ctx, &iam.RemoveUserFromGroupInput{UserName: user, GroupName: group.GroupName}))
			}))
}
