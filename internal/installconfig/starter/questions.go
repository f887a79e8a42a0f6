package starter

import "slipway/internal/installconfig"

// Question is one thing to ask, in a form or as a flag.
type Question struct {
	Flag  string
	Title string
	Help  string
	// Choices, if any, are the only answers, with the default first.
	Choices []string
	// Only, if set, lists the platforms for which the form asks it.
	Only   []installconfig.PlatformName
	Secret bool
	// field is where the answer goes in the file. A * stands for the platform.
	field string
}

var (
	clouds    = []installconfig.PlatformName{installconfig.PlatformAWS, installconfig.PlatformAzure}
	openShift = append([]installconfig.PlatformName{installconfig.PlatformNone, installconfig.PlatformExternal}, clouds...)
)

// The questions' flags, which also index Answers.
const (
	Platform       = "platform"
	Region         = "region"
	Name           = "name"
	BaseDomain     = "base-domain"
	DomainGroup    = "base-domain-resource-group"
	Masters        = "masters"
	Workers        = "workers"
	Architecture   = "architecture"
	MachineNetwork = "machine-network"
	PullSecret     = "pull-secret"
	SSHKey         = "ssh-key"
)

// Questions are in the order to ask them.
var Questions = []Question{
	{
		Flag: Platform, Title: "Platform", field: "platform",
		Help: "local is Kubernetes on this machine; the others are OpenShift: none on machines of yours, external with a provider's components",
		Choices: []string{
			string(installconfig.PlatformLocal), string(installconfig.PlatformNone), string(installconfig.PlatformExternal),
			string(installconfig.PlatformAWS), string(installconfig.PlatformAzure),
		},
	},
	{Flag: Region, Title: "Region", field: "platform.*.region", Only: clouds, Help: "where in the cloud the cluster runs"},
	{Flag: Name, Title: "Cluster name", field: "metadata.name", Help: "lower-case letters, digits and hyphens"},
	{Flag: BaseDomain, Title: "Base domain", field: "baseDomain", Help: "the API will be at api.<name>.<base domain>"},
	{
		Flag: DomainGroup, Title: "DNS resource group", field: "platform.*.baseDomainResourceGroupName",
		Only: []installconfig.PlatformName{installconfig.PlatformAzure}, Help: "on Azure, the one that holds the base domain's zone",
	},
	{Flag: Masters, Title: "Masters", field: "controlPlane.replicas", Help: "3 keep the cluster up when one fails; 1 is the least"},
	{Flag: Workers, Title: "Workers", field: "compute[0].replicas", Help: "with 0, ordinary pods run on the masters"},
	{
		Flag: Architecture, Title: "Architecture", field: "controlPlane.architecture", Only: openShift,
		Help: "the CPU of all the machines", Choices: installconfig.AMD64.Values(),
	},
	{Flag: MachineNetwork, Title: "Machine network", field: "networking", Only: openShift, Help: "the range that the machines' addresses are in"},
	{
		Flag: PullSecret, Title: "Pull secret", field: "pullSecret", Only: openShift, Secret: true,
		Help: "a file, or its JSON; OpenShift's is at console.redhat.com/openshift/install/pull-secret",
	},
	{Flag: SSHKey, Title: "SSH public key", field: "sshKey", Help: "optional: a .pub file, or its text, for logging in to the nodes as core"},
}
