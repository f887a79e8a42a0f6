package starter

import "slipway/internal/installconfig"

// Question is one thing to ask, in a form or as a flag.
type Question struct {
	Flag  string
	Title string
	Help  string
	// Choices, if any, are the only answers, with the default first.
	Choices []string
	// NotLocal says that the form does not ask it for a local cluster.
	NotLocal bool
	Secret   bool
	// field is where the answer goes in the file.
	field string
}

// The questions' flags, which also index Answers.
const (
	Platform       = "platform"
	Name           = "name"
	BaseDomain     = "base-domain"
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
		Help:    "local is Kubernetes on this machine; none is OpenShift on machines of yours; external adds a provider's components",
		Choices: []string{string(installconfig.PlatformLocal), string(installconfig.PlatformNone), string(installconfig.PlatformExternal)},
	},
	{Flag: Name, Title: "Cluster name", field: "metadata.name", Help: "lower-case letters, digits and hyphens"},
	{Flag: BaseDomain, Title: "Base domain", field: "baseDomain", Help: "the API will be at api.<name>.<base domain>"},
	{Flag: Masters, Title: "Masters", field: "controlPlane.replicas", Help: "3 keep the cluster up when one fails; 1 is the least"},
	{Flag: Workers, Title: "Workers", field: "compute[0].replicas", Help: "with 0, ordinary pods run on the masters"},
	{
		Flag: Architecture, Title: "Architecture", field: "controlPlane.architecture", NotLocal: true,
		Help: "the CPU of all the machines", Choices: installconfig.AMD64.Values(),
	},
	{Flag: MachineNetwork, Title: "Machine network", field: "networking", NotLocal: true, Help: "the range that the machines' addresses are in"},
	{
		Flag: PullSecret, Title: "Pull secret", field: "pullSecret", NotLocal: true, Secret: true,
		Help: "a file, or its JSON; OpenShift's is at console.redhat.com/openshift/install/pull-secret",
	},
	{Flag: SSHKey, Title: "SSH public key", field: "sshKey", Help: "optional: a .pub file, or its text, for logging in to the nodes as core"},
}
