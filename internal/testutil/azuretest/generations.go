package azuretest

import "fmt"

// Generation is a layout in which some version of openshift-install, or Azure Red Hat OpenShift, made clusters.
type Generation struct {
	Name string
	// In the names of things, @ stands for the infra ID.
	masterGuard, workerGuard string
	internal, public         balancerNames
	// nic has a place for a master's number.
	nic   string
	image imageSource
	// capz says that Cluster API made it, so it has that provider's tags and outbound pool.
	capz bool
	// oldZone says that its private zone is of the type that public zones have.
	oldZone bool
	// aro says that the service owns its group, and reaches it through a private link.
	aro bool
	// replaced says that master 1 was since replaced by master 3, which left the first one's interface behind.
	replaced bool
}

type balancerNames struct{ name, frontend, pool, rule, probe string }

type imageSource int

const (
	fromManagedImage imageSource = iota
	fromGallery
	fromMarketplace
)

// The generations, named for the first release that has each.
var (
	Release42 = Release43.with("4.2", func(g *Generation) {
		g.oldZone, g.internal.frontend, g.public.frontend = true, "internal-lb-ip", "public-lb-ip"
		g.internal.pool, g.public.pool = "@-internal-controlplane", "@-public-lb-control-plane"
	})
	Release43 = Generation{
		Name: "4.3", masterGuard: "@-controlplane-nsg", workerGuard: "@-node-nsg", nic: "@-master%d-nic",
		internal: balancerNames{"@-internal-lb", "internal-lb-ip-v4", "@-internal-controlplane-v4", "api-internal-v4", "api-internal-probe"},
		public:   balancerNames{"@-public-lb", "public-lb-ip-v4", "@-public-lb-control-plane-v4", "api-internal-v4", "api-internal-probe"},
	}
	Release45 = Release43.with("4.5", func(g *Generation) {
		g.masterGuard, g.workerGuard = "@-nsg", "@-nsg"
		g.internal.name, g.internal.pool, g.public.name, g.public.pool = "@-internal", "@", "@", "@"
	})
	Release49  = Release45.with("4.9", func(g *Generation) { g.nic = "@-master-%d-nic" })
	Release412 = Release49.with("4.12", func(g *Generation) { g.image = fromGallery })
	Release417 = Release412.with("4.17", func(g *Generation) {
		g.capz = true
		g.internal = balancerNames{"@-internal", "@-internal-frontEnd", "@-internal", "LBRuleHTTPS", "HTTPSProbe"}
		g.public.rule, g.public.probe = "api-v4", "api-probe"
	})
	Release421 = Release417.with("4.21", func(g *Generation) { g.image = fromMarketplace })

	// Mixed is Release45 with one master replaced, whose interface has the later name.
	Mixed = Release45.with("mixed", func(g *Generation) { g.replaced = true })
	ARO1  = Release43.with("aro-1", func(g *Generation) { g.aro, g.image = true, fromMarketplace })
	ARO2  = Release45.with("aro-2", func(g *Generation) { g.aro, g.image = true, fromMarketplace })

	// Generations are those that openshift-install made.
	Generations = []Generation{Release42, Release43, Release45, Release49, Release412, Release417, Release421, Mixed}
)

func (g Generation) with(name string, change func(*Generation)) Generation {
	g.Name = name
	change(&g)
	return g
}

func (g Generation) nicName(master int) string { return fmt.Sprintf(g.nic, master) }
