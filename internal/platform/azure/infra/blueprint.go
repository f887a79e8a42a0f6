package infra

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

const (
	master      = installconfig.MasterPool
	configGroup = "config.openshift.io"
)

// blueprint is what the effective documents ask for.
type blueprint struct {
	capi.ClusterSpec
	names layout.Names
	group layout.Group
	// supplied says that the group is the user's.
	supplied bool
	hosts    []capi.Machine
	workers  []workerSet
	// publicZone is nil where the cluster has no public records.
	publicZone               *zone
	publicAPI, publicIngress bool
	disk                     *layout.Disk
	// customerKey is nil where Azure's own key encrypts the storage account.
	customerKey *installconfig.AzureCustomerKey
}

// workerSet is a MachineSet, whose machines the cluster makes from what we leave for it.
type workerSet struct {
	Replicas int64
	Template struct {
		Spec struct {
			ProviderSpec struct {
				Value machinev1beta1.AzureMachineProviderSpec
			}
		}
	}
}

func (w workerSet) machine() machinev1beta1.AzureMachineProviderSpec {
	return w.Template.Spec.ProviderSpec.Value
}

func readBlueprint(cluster platform.Cluster) (blueprint, error) {
	specs, findings := capi.Read(cluster.Documents)
	isBootstrap := func(machine capi.Machine) bool { return machine.Bootstrap }
	if specs.Cluster == nil || len(specs.Machines) < 2 || !slices.ContainsFunc(specs.Machines, isBootstrap) {
		return blueprint{}, errors.New("cluster-api/ lacks the " + capi.ClusterKind + ", the bootstrap machine or the masters, so there is nothing to make them from; " +
			"remove that directory to have it written again, or make the machines yourself")
	}
	var facts layout.Facts
	_ = json.Unmarshal(cluster.Facts, &facts) // What is missing from them is reported where it is needed.
	b := blueprint{
		ClusterSpec: *specs.Cluster, hosts: specs.Machines, disk: facts.Disk,
		names:       layout.For(cluster.InfraID),
		group:       layout.Group{Subscription: specs.Cluster.SubscriptionID, Name: specs.Cluster.ResourceGroup},
		supplied:    cluster.Config.Platform.Azure.ResourceGroupName != "",
		customerKey: cluster.Config.Platform.Azure.CustomerManagedKey,
		publicAPI:   cluster.Config.PublicAPI(), publicIngress: cluster.Config.PublicIngress(),
	}
	findings = slices.Concat(findings, b.readWorkers(cluster.Documents), b.readPublicZone(cluster))
	return b, append(findings, b.checkGallery(cluster.Documents)...).Err()
}

func (b *blueprint) readWorkers(documents document.Set) (findings diag.List) {
	for _, object := range documents.OfKind(machinev1beta1.GroupName, "MachineSet") {
		var set struct {
			Spec json.RawMessage `json:"spec"`
		}
		findings = append(findings, object.Decode(&set)...)
		workers := workerSet{Replicas: 1}
		if json.Unmarshal(set.Spec, &workers) != nil {
			findings = append(findings, object.Error("spec", "does not describe machines on Azure", `run "slipway validate" for the details`))
		}
		b.workers = append(b.workers, workers)
	}
	return findings
}

func (b *blueprint) readPublicZone(cluster platform.Cluster) diag.List {
	const field = "spec.publicZone.id"
	dns := cluster.Documents.Find(configGroup, "DNS", "cluster")
	if dns == nil || dns.Text(field) == "" {
		// The DNS object names the zone for the router's sake, so it has none where only the API is public.
		if b.publicAPI && !b.publicIngress {
			b.publicZone = &zone{group: cluster.Config.Platform.Azure.BaseDomainResourceGroupName, name: strings.TrimSuffix(cluster.Config.BaseDomain, ".")}
		}
		return nil
	}
	id, err := arm.ParseResourceID(dns.Text(field))
	if err != nil || !layout.DNSZones.Is(id.ResourceType.String()) || !strings.EqualFold(id.SubscriptionID, b.SubscriptionID) || !under(b.domain(), id.Name) {
		return diag.List{dns.Error(field, "is not the ID of a zone in the cluster's subscription that can hold "+b.domain(), "correct it, or remove publicZone")}
	}
	b.publicZone = &zone{group: id.ResourceGroupName, name: id.Name}
	return nil
}

func (b *blueprint) checkGallery(documents document.Set) diag.List {
	if !b.usesGallery() || b.disk != nil {
		return nil
	}
	return diag.List{documents.OfKind(cloud.InfraGroup, capi.ClusterKind)[0].Error("",
		"has machines that boot from the gallery "+b.names.Gallery+", but the cluster has no boot disk to fill it with",
		"give them the marketplace image that the other machines have")}
}

func (b *blueprint) domain() string { return b.Network.PrivateDNSZoneName }

// zoneless reports whether any host is in no zone, and so needs the availability set.
func (b *blueprint) zoneless() bool {
	return slices.ContainsFunc(b.hosts, func(host capi.Machine) bool { return host.FailureDomain == "" })
}

// publicSSH reports whether the bootstrap machine's sshd is to answer at the API's public address.
func (b *blueprint) publicSSH() bool {
	return b.publicAPI && slices.ContainsFunc(b.hosts, func(host capi.Machine) bool { return host.AllocatePublicIP })
}

// usesImage reports whether any machine, ours or the cluster's, boots from a definition in the cluster's gallery.
func (b *blueprint) usesImage(definition string) bool {
	return slices.ContainsFunc(b.hosts, func(host capi.Machine) bool { return b.isImage(host.Image.ID, definition) }) ||
		slices.ContainsFunc(b.workers, func(set workerSet) bool { return b.isImage(set.machine().Image.ResourceID, definition) })
}

// isImage accepts the ID of a definition or of one of its versions, with or without the subscription.
func (b *blueprint) isImage(id, definition string) bool {
	short := layout.Group{Name: b.group.Name}.GalleryImage(b.names.Gallery, definition)
	return strings.Contains(strings.ToLower(id)+"/", strings.ToLower(short)+"/")
}

// usesGallery reports whether any machine boots from the cluster's gallery.
func (b *blueprint) usesGallery() bool {
	return b.usesImage(b.names.Image) || b.usesImage(b.names.ImageGen2)
}

// usesIdentity reports whether any machine, ours or the cluster's, bears the cluster's own identity.
func (b *blueprint) usesIdentity() bool {
	return slices.ContainsFunc(b.hosts, b.bearsIdentity) ||
		slices.ContainsFunc(b.workers, func(set workerSet) bool { return b.isIdentity(set.machine().ManagedIdentity) })
}

func (b *blueprint) bearsIdentity(host capi.Machine) bool {
	return slices.ContainsFunc(host.UserAssignedIdentities, func(identity capi.Identity) bool { return b.isIdentity(identityID(identity)) })
}

func (b *blueprint) isIdentity(nameOrID string) bool {
	return nameOrID == b.names.Identity || strings.EqualFold(nameOrID, b.group.Resource(layout.Identities, b.names.Identity))
}

func identityID(identity capi.Identity) string {
	return path.Join("/", strings.TrimPrefix(identity.ProviderID, capi.ProviderScheme))
}

// besideKey gives the ID of a resource in the group of the customer's key.
func (b *blueprint) besideKey(t layout.Type, name string) string {
	return layout.Group{Subscription: b.SubscriptionID, Name: b.customerKey.KeyVault.ResourceGroup}.Resource(t, name)
}

// borrowed lists the IDs of the user's resources that the cluster's refer to.
func (b *blueprint) borrowed() []string {
	ids := []string{b.Network.VNet.ID}
	if key := b.customerKey; key != nil {
		ids = append(ids, b.besideKey(layout.KeyVaults, key.KeyVault.Name), b.besideKey(layout.Identities, key.UserAssignedIdentityKey))
	}
	for _, host := range b.hosts {
		ids = append(ids, account.Value(host.OSDisk.ManagedDisk.DiskEncryptionSet).ID)
		for _, identity := range host.UserAssignedIdentities {
			ids = append(ids, identityID(identity))
		}
	}
	return slices.DeleteFunc(ids, b.isIdentity)
}
