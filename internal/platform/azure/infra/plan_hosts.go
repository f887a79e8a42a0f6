package infra

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"golang.org/x/crypto/ssh"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// prerequisites are the steps that machines wait for.
type prerequisites struct {
	// nic and boot are for every network interface and every machine.
	nic, boot []*cloud.Step
	// images are by the name of their definition.
	images   map[string]*cloud.Step
	identity *cloud.Step
	storage  storage
}

// machines starts all hosts together: Azure counts one as made when its guest checks in, and a master's waits for the bootstrap machine.
// One that waits too long has failed for good, so none starts until the bootstrap machine's config is stored.
func (b *builder) machines(p prerequisites) {
	var set *cloud.Step
	if b.zoneless() {
		set = b.availabilitySet()
	}
	config := b.ignitionBlob(p.storage)
	p.boot = append(p.boot, config.Step)
	key := sync.OnceValues(unusableKey)
	for _, host := range b.hosts {
		needs := append(slices.Clone(p.boot), b.nic(host, p.nic))
		for _, definition := range []string{b.names.Image, b.names.ImageGen2} {
			if image := p.images[definition]; image != nil && b.isImage(host.Image.ID, definition) {
				needs = append(needs, image)
			}
		}
		if b.bearsIdentity(host) {
			needs = append(needs, p.identity)
		}
		if host.FailureDomain == "" {
			needs = append(needs, set)
		}
		machine{builder: b, Machine: host, key: key, config: config}.add(needs)
	}
}

func (b *builder) availabilitySet() *cloud.Step {
	type set = armcompute.AvailabilitySet
	client, name := account.Client(b.azure, armcompute.NewAvailabilitySetsClient), b.names.AvailabilitySet
	return ensure(b, resource[set]{
		kind: kindAvailabilitySet, name: name,
		endpoint: endpoint[set]{
			get: func(ctx context.Context) (set, error) { return as[set](client.Get(ctx, b.group.Name, name, nil)) },
			put: func(ctx context.Context, body set) (operation[set], error) {
				return finished[set](client.CreateOrUpdate(ctx, b.group.Name, name, body, nil))
			},
		},
		want: set{Location: &b.Location, Tags: b.tags(nil), SKU: &armcompute.SKU{Name: new(aligned)}},
		prepare: func(ctx context.Context, body, _ *set) error {
			offered, err := b.azure.SKUs(ctx, b.Location)
			domains := cmp.Or(capability(skus(offered).find("availabilitySets", aligned), "MaximumPlatformFaultDomainCount"), 2)
			body.Properties = &armcompute.AvailabilitySetProperties{PlatformFaultDomainCount: new(int32(domains))}
			return err
		},
	}).Step
}

// aligned is the kind of availability set that takes managed disks.
const aligned = "Aligned"

// nic joins every pool from the start, so nothing is rewritten once machines run.
func (b *builder) nic(host capi.Machine, needs []*cloud.Step) *cloud.Step {
	subnet := b.subnet(b.Network.SubnetOf(host.MachineSpec))
	config := &armnetwork.InterfaceIPConfigurationPropertiesFormat{Primary: new(true), Subnet: subnet, PrivateIPAllocationMethod: new(armnetwork.IPAllocationMethodDynamic)}
	for _, l := range []*balancer{b.internalBalancer(), b.publicBalancer()} {
		for _, pool := range l.BackendAddressPools {
			config.LoadBalancerBackendAddressPools = append(config.LoadBalancerBackendAddressPools, &armnetwork.BackendAddressPool{ID: l.part("backendAddressPools", *pool.Name).ID})
		}
		if host.AllocatePublicIP && len(l.InboundNatRules) > 0 {
			config.LoadBalancerInboundNatRules = []*armnetwork.InboundNatRule{{ID: l.part("inboundNatRules", b.names.SSHRule).ID}}
		}
	}
	client, name := account.Client(b.azure, armnetwork.NewInterfacesClient), layout.NIC(host.Name)
	return ensure(b, resource[armnetwork.Interface]{
		kind: kindNIC, name: name, after: needs,
		endpoint: topLevel(b.group.Name, name, client.Get, client.BeginCreateOrUpdate),
		want: armnetwork.Interface{Location: &b.Location, Tags: b.tags(host.AdditionalTags), Properties: &armnetwork.InterfacePropertiesFormat{
			EnableAcceleratedNetworking: new(host.NIC().AcceleratedNetworking),
			IPConfigurations:            []*armnetwork.InterfaceIPConfiguration{{Name: new(layout.IPConfiguration), Properties: config}},
		}},
		differs: func(have armnetwork.Interface) string {
			primary := primaryConfiguration(&have)
			if id := account.Value(account.Value(primary.Subnet).ID); id != "" && !strings.EqualFold(id, *subnet.ID) {
				return fmt.Sprintf("it is in the subnet %s, but its %s says %s", nameOf(id), capi.MachineKind, nameOf(*subnet.ID))
			}
			if primary.Subnet != nil && len(primary.LoadBalancerBackendAddressPools) < len(config.LoadBalancerBackendAddressPools) {
				return "it was made when the load balancers had fewer pools"
			}
			return ""
		},
	}).Step
}

// machine makes one host.
type machine struct {
	*builder
	capi.Machine
	key func() (string, error)
	// config is the bootstrap machine's.
	config *ignitionBlob
}

func (m machine) add(needs []*cloud.Step) {
	type model = armcompute.VirtualMachine
	client := account.Client(m.azure, armcompute.NewVirtualMachinesClient)
	calls := topLevel(m.group.Name, m.Name, client.Get, client.BeginCreateOrUpdate)
	calls.get = func(ctx context.Context) (model, error) { return getMachine(ctx, m.azure, m.group.Name, m.Name) }
	r := resource[model]{
		kind: kindMachine, name: m.Name, after: needs, endpoint: calls,
		want: m.virtualMachine(m.Machine), prepare: m.prepare, differs: m.differs,
	}
	if !m.Bootstrap {
		r.stuck = m.adviseDeleting
	}
	made := ensure(m.builder, r)
	// Only one that was found can be stopped. Its value is what the look returned.
	m.plan.Await(made.Step, func(ctx context.Context) (bool, error) {
		if state, _ := stateOf(&made.Value); state != platform.Stopped {
			return true, nil
		}
		return true, complete(ctx, kindMachine, func() (*runtime.Poller[armcompute.VirtualMachinesClientStartResponse], error) {
			return client.BeginStart(ctx, m.group.Name, m.Name, nil)
		})
	})
}

func (m machine) differs(have armcompute.VirtualMachine) string {
	state, _ := stateOf(&have)
	switch zone, size := zoneOf(&have), sizeOf(&have); {
	case state == platform.Failed && m.Bootstrap:
		return "" // It is replaced.
	case zone != m.FailureDomain:
		return fmt.Sprintf("it is in zone %s, but its %s says %s", cmp.Or(zone, "none"), capi.MachineKind, cmp.Or(m.FailureDomain, "none"))
	case state != platform.Failed && !strings.EqualFold(size, m.VMSize):
		return fmt.Sprintf("it is a %s, but its %s says %s", size, capi.MachineKind, m.VMSize)
	case m.Bootstrap && m.config.outdated:
		return "it booted from another bootstrap.ign than the directory now has"
	}
	return ""
}

// prepare gives a machine its config. A master that failed is tried again as it is, since it may hold etcd's data. A bootstrap
// machine that failed is replaced, since the signed address in its custom data has a short life and cannot be changed.
func (m machine) prepare(ctx context.Context, body, have *armcompute.VirtualMachine) (err error) {
	if have != nil && !m.Bootstrap && account.Value(have.Properties).OSProfile != nil {
		body.Properties.OSProfile = have.Properties.OSProfile
		return nil
	}
	data := m.order.Ignition[master]
	if m.Bootstrap {
		if have != nil {
			if err := m.discard(ctx); err != nil {
				return err
			}
		}
		if data, err = m.config.stub(); err != nil {
			return err
		}
	}
	key, err := m.key()
	body.Properties.OSProfile = &armcompute.OSProfile{
		ComputerName: &m.Name, AdminUsername: new("core"), CustomData: new(base64.StdEncoding.EncodeToString(data)),
		AllowExtensionOperations: new(!m.DisableExtensionOperations),
		LinuxConfiguration: &armcompute.LinuxConfiguration{
			DisablePasswordAuthentication: new(true),
			SSH:                           &armcompute.SSHConfiguration{PublicKeys: []*armcompute.SSHPublicKey{{Path: new("/home/core/.ssh/authorized_keys"), KeyData: &key}}},
		},
	}
	return err
}

// discard deletes the bootstrap machine, whose disks go with it.
func (m machine) discard(ctx context.Context) error {
	return complete(ctx, kindMachine, func() (*runtime.Poller[armcompute.VirtualMachinesClientDeleteResponse], error) {
		return account.Client(m.azure, armcompute.NewVirtualMachinesClient).BeginDelete(ctx, m.group.Name, m.Name, nil)
	})
}

// unusableKey returns a public key whose private half nobody has. Azure demands one, but it is Ignition that says who may log in.
func unusableKey() (string, error) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return "", err
	}
	public, err := ssh.NewPublicKey(&private.PublicKey)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), nil
}
