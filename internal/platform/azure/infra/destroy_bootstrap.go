package infra

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// What clusters that were installed with Terraform call the SSH rule, and the pattern of their storage account's name.
const (
	terraformSSHRule = "bootstrap_ssh_in"
	terraformStorage = "cluster?????"
)

// DestroyBootstrap implements platform.Provisioner. The cloud controller is at work by now, so rules are deleted one by one and no parent is rewritten.
func (Provisioner) DestroyBootstrap(ctx context.Context, cluster platform.Cluster) error {
	t, err := locate(ctx, cluster)
	if err != nil {
		return err
	}
	h, err := t.home(ctx)
	if err != nil || h == nil {
		return err
	}
	if err := h.checkUnmanaged(); err != nil {
		return fmt.Errorf("cannot change %s: %w", t.names.InfraID, err)
	}
	s := &scaffolding{home: h, machine: cloud.BootstrapName(t.names.InfraID), remover: newRemover(t.azure), attached: map[string]bool{}}
	_, err = cloud.Sweep{Survey: s.survey, After: removalOrder()}.Run(ctx, platform.Removal{Cluster: platform.Cluster{Identity: platform.Identity{InfraID: s.machine}}})
	return err
}

// scaffolding finds what only the bootstrap needed.
type scaffolding struct {
	*home
	machine string
	remover *remover
	// attached holds, in lower case, the ID of all that the machine has been seen to refer to.
	attached map[string]bool
}

func (s *scaffolding) survey(ctx context.Context) ([]cloud.Leftover, error) {
	if err := s.followReferences(ctx); err != nil {
		return nil, err
	}
	ours, _, err := s.contents(ctx)
	if err != nil {
		return nil, err
	}
	var left []cloud.Leftover
	for _, r := range ours {
		if s.isPart(r) {
			left = append(left, s.remover.leftover(account.Value(r.ID)))
		}
	}
	containers, containerErr := s.containers(ctx, ours)
	security, securityErr := s.securityRules(ctx)
	nat, natErr := s.natRules(ctx)
	return slices.Concat(left, containers, security, nat), errors.Join(containerErr, securityErr, natErr)
}

// followReferences goes from the machine to its system disk and interfaces, and from those to their addresses and NAT rules.
func (s *scaffolding) followReferences(ctx context.Context) error {
	vm, err := getMachine(ctx, s.azure, s.name, s.machine)
	if found, err := exists(err); !found || !s.owns(vm.ID, vm.Tags) {
		return err
	}
	attach := func(id *string) { s.attached[strings.ToLower(account.Value(id))] = true }
	attach(vm.ID)
	properties := account.Value(vm.Properties)
	attach(account.Value(account.Value(account.Value(properties.StorageProfile).OSDisk).ManagedDisk).ID)
	for _, nic := range account.Value(properties.NetworkProfile).NetworkInterfaces {
		attach(nic.ID)
	}
	nics, err := s.nics(ctx)
	for _, nic := range nics {
		if config := primaryConfiguration(nic); s.isAttached(nic.ID) {
			attach(account.Value(config.PublicIPAddress).ID)
			for _, rule := range config.LoadBalancerInboundNatRules {
				attach(rule.ID)
			}
		}
	}
	return err
}

func (s *scaffolding) isAttached(id *string) bool {
	return id != nil && s.attached[strings.ToLower(*id)]
}

// isPart also knows the very names that installers give the parts, since a run that was killed may have removed what referred to them.
func (s *scaffolding) isPart(r *genericResource) bool {
	names := map[cloud.Kind][]string{
		kindNIC:     {layout.NIC(s.machine)},
		kindDisk:    {layout.OSDisk(s.machine)},
		kindAddress: {"pip-" + s.machine, s.machine + "-pip", s.machine + "-pip-v4"},
	}[kindOf(account.Value(r.Type))]
	return s.isAttached(r.ID) || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, account.Value(r.Name)) })
}

// containers finds the Ignition blob's. Deleting that takes the blob too, and needs no key.
func (s *scaffolding) containers(ctx context.Context, ours contents) (left []cloud.Leftover, err error) {
	client := account.Client(s.azure, armstorage.NewBlobContainersClient)
	for _, r := range ours {
		name := account.Value(r.Name)
		terraforms, _ := path.Match(terraformStorage, name)
		if !layout.StorageAccounts.Is(account.Value(r.Type)) || name != s.names.StorageAccount && !terraforms {
			continue
		}
		_, err := client.Get(ctx, s.name, name, layout.IgnitionContainer, nil)
		if found, err := exists(err); err != nil {
			return nil, err
		} else if found {
			left = append(left, leftover(kindContainer, name+"/"+layout.IgnitionContainer, func(ctx context.Context) error {
				_, err := client.Delete(ctx, s.name, name, layout.IgnitionContainer, nil)
				return err
			}))
		}
	}
	return left, nil
}

func (s *scaffolding) securityRules(ctx context.Context) (left []cloud.Leftover, err error) {
	groups, err := list(ctx, account.Client(s.azure, armnetwork.NewSecurityGroupsClient).NewListPager(s.name, nil),
		func(page armnetwork.SecurityGroupsClientListResponse) []*armnetwork.SecurityGroup { return page.Value })
	for _, group := range groups {
		for _, rule := range account.Value(group.Properties).SecurityRules {
			parent, name := account.Value(group.Name), account.Value(rule.Name)
			if (name == s.names.SSHRule || name == terraformSSHRule) && s.owns(group.ID, group.Tags) {
				left = append(left, leftover(kindSecurityRule, parent+"/"+name, func(ctx context.Context) error {
					return complete(ctx, kindSecurityRule, func() (*runtime.Poller[armnetwork.SecurityRulesClientDeleteResponse], error) {
						return account.Client(s.azure, armnetwork.NewSecurityRulesClient).BeginDelete(ctx, s.name, parent, name, nil)
					})
				}))
			}
		}
	}
	return left, err
}

// natRules includes the one that Cluster API names after the machine.
func (s *scaffolding) natRules(ctx context.Context) (left []cloud.Leftover, err error) {
	balancers, err := s.balancers(ctx)
	for _, l := range balancers {
		for _, rule := range account.Value(l.Properties).InboundNatRules {
			parent, name := account.Value(l.Name), account.Value(rule.Name)
			if (name == s.names.SSHRule || name == s.machine || s.isAttached(rule.ID)) && s.owns(l.ID, l.Tags) {
				left = append(left, leftover(kindNATRule, parent+"/"+name, func(ctx context.Context) error {
					return complete(ctx, kindNATRule, func() (*runtime.Poller[armnetwork.InboundNatRulesClientDeleteResponse], error) {
						return account.Client(s.azure, armnetwork.NewInboundNatRulesClient).BeginDelete(ctx, s.name, parent, name, nil)
					})
				}))
			}
		}
	}
	return left, err
}
