package infra

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// addIdentities returns, by a profile's name, the steps after which a machine can use it.
func (b *builder) addIdentities() map[string]steps {
	ready := map[string]steps{}
	givenRoles := map[string]*cloud.Step{}
	for _, id := range b.identities {
		if id.profile != "" {
			ready[id.profile] = steps{b.addGivenProfile(id.profile)}
			continue
		}
		role := givenRoles[id.role]
		if id.role == "" {
			role = b.addRole(id.pool)
		} else if role == nil {
			role = b.addGivenRole(id.role)
			givenRoles[id.role] = role
		}
		profile := b.addProfile(id.pool)
		ready[profile.Name] = steps{b.addProfileRole(profile, role)}
		if id.role == "" {
			ready[profile.Name] = append(ready[profile.Name], b.addPolicy(id.pool, role))
		}
	}
	return ready
}

func (b *builder) addRole(pool string) *cloud.Step {
	name := b.names.Role(pool)
	trust := policy(statement{Effect: "Allow", Principal: map[string]string{"Service": "ec2." + b.Partition.Suffix}, Action: []string{"sts:AssumeRole"}})
	return setting(b, KindRole, name, nil, nil,
		func(ctx context.Context) (bool, error) {
			return true, errOf(b.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &name}))
		},
		func(ctx context.Context) error {
			return errOf(b.IAM.CreateRole(ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: trust, Tags: tagList[types.Tag](b.plainTags(name))}))
		})
}

func (b *builder) addPolicy(pool string, role *cloud.Step) *cloud.Step {
	name := b.names.Policy(pool)
	return setting(b, KindPolicy, name, steps{role}, nil,
		func(ctx context.Context) (bool, error) {
			return true, errOf(b.IAM.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role.Name, PolicyName: &name}))
		},
		func(ctx context.Context) error {
			allowed := policy(statement{Effect: "Allow", Action: nodeActions(pool), Resource: []string{"*"}})
			return errOf(b.IAM.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: &role.Name, PolicyName: &name, PolicyDocument: allowed}))
		})
}

func (s *site) profile(ctx context.Context, name string) (types.InstanceProfile, error) {
	live, err := s.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
	if err != nil {
		return types.InstanceProfile{}, err
	}
	return *live.InstanceProfile, nil
}

func (b *builder) addProfile(pool string) *cloud.Step {
	name := b.names.Profile(pool)
	return setting(b, KindProfile, name, nil, nil,
		func(ctx context.Context) (bool, error) { return true, errOf(b.profile(ctx, name)) },
		func(ctx context.Context) error {
			return errOf(b.IAM.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: &name, Tags: tagList[types.Tag](b.plainTags(name))}))
		})
}

func (b *builder) addProfileRole(profile, role *cloud.Step) *cloud.Step {
	return setting(b, KindProfileRole, profile.Name, steps{profile}, steps{role},
		func(ctx context.Context) (bool, error) {
			live, err := b.profile(ctx, profile.Name)
			if len(live.Roles) == 0 {
				return false, err
			}
			return true, agrees("role", *live.Roles[0].RoleName, role.Name)
		},
		func(ctx context.Context) error {
			return errOf(b.IAM.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &profile.Name, RoleName: &role.Name}))
		})
}

func (b *builder) markRole(ctx context.Context, name string) error {
	return errOf(b.IAM.TagRole(ctx, &iam.TagRoleInput{RoleName: &name, Tags: tagList[types.Tag](b.mark())}))
}

func (b *builder) addGivenRole(name string) *cloud.Step {
	role := given(b, KindRole, name, func(ctx context.Context) (layout.Tags, bool, error) {
		tags, err := b.roleTags(ctx, name)
		return tags, err == nil, err
	})
	b.addMark(role.Step, func() layout.Tags { return role.Value }, func(ctx context.Context) error { return b.markRole(ctx, name) })
	return role.Step
}

func (s *site) roleTags(ctx context.Context, name string) (layout.Tags, error) {
	live, err := s.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if err != nil {
		return nil, err
	}
	return tagsOf(live.Role.Tags), nil
}

// addGivenProfile marks the profile's role first. No listing shows a profile's tags, so that role is how it is found again.
func (b *builder) addGivenProfile(name string) *cloud.Step {
	profile := given(b, KindProfile, name, func(ctx context.Context) (types.InstanceProfile, bool, error) {
		live, err := b.profile(ctx, name)
		if len(live.Roles) == 0 {
			return live, false, cmp.Or(err, errors.New("it has no role; add one"))
		}
		return live, true, nil
	})
	b.addMark(profile.Step, func() layout.Tags { return tagsOf(profile.Value.Tags) }, func(ctx context.Context) error {
		if err := b.markRole(ctx, *profile.Value.Roles[0].RoleName); err != nil {
			return err
		}
		return errOf(b.IAM.TagInstanceProfile(ctx, &iam.TagInstanceProfileInput{InstanceProfileName: &name, Tags: tagList[types.Tag](b.mark())}))
	})
	return profile.Step
}
