package diagnose

import (
	"slices"
	"time"
)

// rule is a cause of failure, and how to tell it.
type rule struct {
	id, summary, advice string
	// Any one of the signs shows the cause, and so does anything that recorded finds.
	signs    []*sign
	recorded func(services) []Evidence
	// clues are quoted as well, but show nothing by themselves.
	clues []*sign
	// From anywhere in the bundle, one of refutedBy rules the cause out, and so does the lack of all of onlyWith.
	refutedBy, onlyWith []*sign
	// yieldsTo names the rules that say the same more exactly.
	yieldsTo []string
}

// rules are in the order in which an install needs things to work, which puts a cause before its consequences.
//
// They know the words of openshift-install's bootstrap machine, of ours and of local clusters.
func rules() []rule {
	return slices.Concat(imageRules(), renderRules(), bootRules(), controlPlaneRules())
}

// Messages that show that a step has been passed.
const (
	controlPlaneStarting = "Starting temporary bootstrap control plane"
	mastersTookOver      = "All self-hosted control plane components successfully started"
	manifestsCreated     = "Sending bootstrap-finished event"
	etcdHandedOver       = "Cluster etcd operator bootstrapped successfully"
	configFetched        = "GET result: OK"
	// A wait begins when the one before it has succeeded, or when the command is run again.
	nextWait = "Waiting up to "
)

func anyOf(phrases ...string) []string { return phrases }

// machineDown is the platform's word, in a bundle of ours, on machines with one of the roles.
func machineDown(roles ...string) []*sign {
	return []*sign{{in: gatherLog, text: ") is stopped", with: roles}, {in: gatherLog, text: ") is failed", with: roles}}
}

func masterJoined() []*sign {
	return []*sign{
		{in: nodeJournal, text: "Successfully registered node"},
		{in: nodeList, text: "node-role.kubernetes.io/master"},
		{in: bootkube, text: mastersTookOver},
	}
}

// imageRules are about the bootstrap machine, until it has the release.
func imageRules() []rule {
	const pulls = imagePull | bootkube
	// Mirrors' errors come first, a line each and in brackets. A source that is asked only because they failed has no reason to let us in.
	const afterMirrors = "]): "
	pulled := anyOf(
		"Finished Download the OpenShift Release Image", "Checking out node image content", controlPlaneStarting,
		"pull-release-image: done", "pull-node-image: done", "pull-images: done")
	return []rule{{
		id: "bootstrap-stopped", summary: "The bootstrap machine is not running",
		advice: "Its console log, in serial, may say why it stopped. Start it again, or install again.",
		signs:  machineDown("(bootstrap)"),
	}, {
		id: "bootstrap-config", summary: "The bootstrap machine cannot download its Ignition config",
		advice: "Check its route to that server or bucket, DNS and the proxy, and that it trusts the server's certificate.",
		signs:  []*sign{{in: console, text: "GET error: ", with: anyOf("bootstrap"), without: anyOf(":22623/"), times: 10, until: anyOf(configFetched)}},
	}, {
		id: "wrong-architecture", summary: "The release is for another processor than the bootstrap machine's",
		advice: "Install the release for the machines' architecture, or a multi-architecture one, and name that architecture in the install-config's pools.",
		signs: []*sign{
			{in: imagePull, text: "does not match host arch", until: anyOf(controlPlaneStarting)},
			{in: imagePull, text: ", but this machine is ", until: anyOf("image-metadata-arches-match: done")},
			{in: imagePull, text: " format error", with: anyOf("exec format", "Exec format"), until: pulled},
		},
	}, {
		id: "out-of-space", summary: "The bootstrap machine has run out of space",
		advice: "A live boot keeps its images in memory: give it more, or boot from a disk. Otherwise give it a larger disk.",
		signs: []*sign{
			{in: pulls, text: " space left on device", until: pulled},
			{in: imagePull, text: "min-free-space-", until: pulled},
			{in: bootstrapJournal, text: " space left on device", without: anyOf("inotify"), times: 5, ongoing: true, until: pulled},
		},
	}, {
		id: "pull-secret", summary: "A registry refuses the pull secret",
		advice: `Try it with "podman pull --authfile FILE IMAGE". Put one that works, for each registry and mirror, in the install-config, and install again.`,
		signs: []*sign{
			{in: pulls, text: "unauthorized: ", without: anyOf(afterMirrors), until: pulled},
			{in: pulls, text: "invalid username/password", without: anyOf(afterMirrors), until: pulled},
			{in: pulls, text: "authentication required]", until: pulled},
			{in: pulls, text: " not authorized]", until: pulled},
		},
	}, {
		id: "registry-unreachable", summary: "The bootstrap machine cannot pull the release's images",
		advice:   "From that machine, check the route to the registry or mirror, DNS, the proxy and the additionalTrustBundle, and that a mirror holds this very release.",
		yieldsTo: anyOf("wrong-architecture", "out-of-space", "pull-secret"),
		signs: []*sign{
			{in: imagePull, text: "Pull failed. Retrying", times: 2, until: pulled},
			{in: imagePull, text: "Failed to query release image", times: 2, until: pulled},
			{in: imagePull, text: "Failed to fetch release image", times: 2, until: pulled},
			{in: pulls, text: ": failed with status ", with: anyOf("pull-release-image:", "pull-node-image:", "pull-images:"), times: 2, until: pulled},
			{in: pulls, text: "pinging container registry", times: 2, until: pulled},
		},
		clues: []*sign{{in: pulls, text: "reading manifest ", until: pulled}},
	}, {
		id: "wrong-boot-image", summary: "The bootstrap machine was booted from an image that does not suit the release",
		advice: `Boot it from the image that "slipway coreos print-stream-json" names for this release.`,
		signs:  []*sign{{in: imagePull, text: "Expected single docker ref", until: pulled}},
	}, {
		id: "release-image-failed", summary: "The bootstrap machine has failed to fetch the release",
		advice:   "Read release-image.log and node-image-pull.log in bootstrap/journals.",
		yieldsTo: anyOf("wrong-architecture", "out-of-space", "pull-secret", "registry-unreachable"),
		recorded: services.pullFailed,
	}, {
		id: "bootkube-not-started", summary: "The bootstrap machine has not got as far as bootkube",
		advice:   "A pull may be slow or stuck, or a unit that bootkube needs has failed: read failed-units.txt and bootstrap/journals.",
		yieldsTo: anyOf("wrong-architecture", "out-of-space", "pull-secret", "registry-unreachable", "wrong-boot-image", "release-image-failed"),
		recorded: services.stalled,
	}}
}

// renderRules are about what the bootstrap machine makes of the manifests.
func renderRules() []rule {
	return []rule{{
		id: "invalid-manifest", summary: "A manifest is invalid, or conflicts with another",
		advice: `Correct or remove the file that is named, check the directory with "slipway validate", and install again.`,
		signs: []*sign{
			{in: bootkube, text: "but have different values", until: anyOf(controlPlaneStarting)},
			{in: bootkube, text: `unable to decode "`, until: anyOf(controlPlaneStarting)},
			{in: bootkube, text: "unable to decode asset", until: anyOf(manifestsCreated)},
			{in: bootkube, text: "Failed to create ", with: anyOf(" is invalid: "), times: 10, ongoing: true, until: anyOf(manifestsCreated)},
			{in: bootkube, text: ": cannot create ", with: anyOf(" ERROR "), until: anyOf(nextWait)},
			{in: configRenderer, text: "error running MCC[BOOTSTRAP]"},
		},
		refutedBy: []*sign{{in: bootkube, text: manifestsCreated}},
	}, {
		id: "bootkube-failed", summary: "bootkube fails on the bootstrap machine",
		advice:   "Read what it printed before that, in bootstrap/journals/bootkube.log.",
		yieldsTo: anyOf("out-of-space", "pull-secret", "registry-unreachable", "invalid-manifest"),
		recorded: services.renderFailed,
		// A local cluster's bootstrap node keeps no records.
		signs: []*sign{{in: bootstrapJournal, text: "bootkube.service: Failed with result", times: 3, ongoing: true, until: anyOf(controlPlaneStarting, nextWait)}},
	}, {
		id: "bootstrap-api-down", summary: "The bootstrap machine's own API server does not start",
		advice: "Read the logs of kube-apiserver and etcd in bootstrap/containers, and bootstrap/journals/kubelet.log.",
		signs:  []*sign{{in: bootkube, text: "time out waiting for Kubernetes API", without: anyOf("to terminate"), until: anyOf("Pod Status:", mastersTookOver)}},
	}}
}

// bootRules are about what a master needs in order to boot and find the cluster.
func bootRules() []rule {
	const lookup = "lookup api-int."
	noAnswer := anyOf("EOF", "no route to host", "i/o timeout", "connection refused", "connection reset")
	const expired, untrusted = "certificate has expired or is not yet valid", "certificate signed by unknown authority"
	return []rule{{
		id: "certificate-expired", summary: "A certificate has expired, or a machine's clock is wrong",
		advice: "Compare the machines' clocks with this one's. An OpenShift cluster's Ignition configs last 24 hours: make new ones, and boot all machines from those.",
		signs: []*sign{
			{in: console, text: expired, with: anyOf("GET error"), until: anyOf(configFetched)},
			{in: installer, text: expired, until: anyOf(nextWait)},
			{in: bootkube | nodeJournal, text: expired, times: 10, lasting: 5 * time.Minute, ongoing: true},
		},
	}, {
		id: "mixed-assets", summary: "The machines and this directory do not all have their keys from the same run",
		advice:   "Boot every machine from the Ignition configs that are here now. Look for old copies on a web server, and for a load balancer that ends TLS or leads to an earlier cluster.",
		yieldsTo: anyOf("certificate-expired"),
		signs: []*sign{
			{in: console, text: untrusted, with: anyOf("/config/master"), until: anyOf(configFetched)},
			{in: installer, text: untrusted, with: anyOf("the Kubernetes API", "Still waiting"), until: anyOf(nextWait)},
		},
	}, {
		id: "dns", summary: "The name api-int does not resolve",
		advice: `Point api-int.CLUSTER.DOMAIN at the load balancer, in the DNS server that the machines use. "slipway preflight --dns-server ADDRESS" checks it.`,
		signs: []*sign{
			{in: bootkube, text: "Unable to resolve API_INT_URL", until: anyOf("Successfully resolved API_INT_URL")},
			{in: bootkube, text: "DNS has no address for api-int.", until: anyOf("resolve-api-int-url: done")},
			{in: console, text: lookup, times: 3, until: anyOf(configFetched)},
			{in: nodeJournal, text: lookup, times: 10, lasting: 5 * time.Minute, ongoing: true},
		},
		// On some platforms the bootstrap machine asks before its own DNS server is up.
		refutedBy: append([]*sign{
			{in: console | nodeJournal, text: "https://api-int.", with: noAnswer, without: anyOf(lookup), times: 3},
			{in: console, text: "GET result: Internal Server Error"},
		}, masterJoined()...),
	}, {
		id: "config-server", summary: "Masters cannot get their config from port 22623",
		advice:   "Check that the load balancer and firewalls let them reach that port of the bootstrap machine, and that its config server runs.",
		yieldsTo: anyOf("certificate-expired", "mixed-assets", "dns"),
		// Only masters count: workers are refused until bootstrap is complete.
		signs: []*sign{
			{in: console, text: "GET error: ", with: anyOf("/config/master"), until: anyOf(configFetched)},
			{in: console, text: "/config/master: attempt #", times: 10, until: anyOf(configFetched)},
		},
	}, {
		id: "ignition-failed", summary: "Ignition cannot apply a machine's config",
		advice: "Read the end of that console log, correct the MachineConfig with the file, unit or disk that it names, and install again.",
		signs:  []*sign{{in: console, text: "Ignition failed", until: anyOf("Ignition finished successfully")}},
	}, {
		id: "machine-stopped", summary: "A master or worker is not running",
		advice:   `Its console log, in serial, may say why it stopped. Start it again; for a local cluster, "slipway create cluster" does.`,
		yieldsTo: anyOf("ignition-failed"),
		signs:    machineDown("(master)", "(worker)"),
	}, {
		id: "api-load-balancer", summary: "Masters cannot reach the API at api-int",
		advice: "Check that the load balancer forwards port 6443 to the bootstrap machine and the masters, and that no firewall is in the way.",
		signs: []*sign{{
			in: nodeJournal, text: "https://api-int.", with: noAnswer, without: anyOf(lookup),
			times: 10, lasting: 5 * time.Minute, ongoing: true,
		}},
		refutedBy: masterJoined(),
	}, {
		id: "api-unreachable", summary: "The installer cannot reach the API",
		advice:   `Check the DNS record for api.CLUSTER.DOMAIN, its load balancer's port 6443, and any firewall or proxy on the way. "slipway preflight" tests them.`,
		yieldsTo: anyOf("certificate-expired", "mixed-assets"),
		signs: []*sign{
			// A local cluster's address is always in reach.
			{in: installer, text: "timed out waiting for the Kubernetes API", without: anyOf("https://127.0.0.1:"), until: anyOf(nextWait)},
			{in: installer, text: "Failed waiting for Kubernetes API", until: anyOf(nextWait)},
			{in: installer, text: "Still waiting for the Kubernetes API", lasting: 15 * time.Minute, until: anyOf(nextWait)},
		},
	}}
}

// controlPlaneRules are about what runs on the masters.
func controlPlaneRules() []rule {
	tookOver := &sign{in: bootkube, text: mastersTookOver}
	finished := &sign{in: bootkube, text: etcdHandedOver}
	unreachable := &sign{in: gatherLog, text: "unreachable: control-plane/", without: anyOf("no key was accepted", "its host key has changed")}
	kubeletStarted := anyOf("Started kubelet.service", "Started Kubernetes Kubelet")
	return []rule{{
		id: "kubelet-down", summary: "A node's kubelet is stopped, or keeps failing",
		advice: "Read that node's journal just before this line. Look first at the units and kubelet settings that your manifests add.",
		signs: []*sign{
			{in: nodeJournal, text: "Stopped kubelet.service", until: kubeletStarted},
			{in: nodeJournal, text: "Stopped Kubernetes Kubelet", until: kubeletStarted},
			{in: nodeJournal, text: "Dependency failed for ", with: anyOf("kubelet.service", "Kubernetes Kubelet"), until: kubeletStarted},
			{in: nodeJournal, text: "kubelet.service: Failed with result", times: 5, ongoing: true, until: anyOf("Successfully registered node", "Node was previously registered")},
		},
	}, {
		id: "etcd-quorum", summary: "etcd has no quorum",
		advice: "More than half of its members must run, and reach each other on port 2380. Read etcd's log on each master, starting with those that are not quoted here.",
		signs: []*sign{{
			in: etcd, text: "is starting a new election", times: 3, ongoing: true,
			until: anyOf("elected leader", "changed leader from", "permanently removed from the cluster", "received signal; shutting down"),
		}},
		clues:     []*sign{unreachable},
		refutedBy: []*sign{finished},
	}, {
		id: "slow-disk", summary: "etcd's disks are too slow",
		advice: "etcd needs 99 in 100 writes synced within 10 ms. Give the masters and the bootstrap machine faster disks, or ones that they do not share.",
		signs: []*sign{
			{in: etcd, text: "leader is overloaded likely from slow disk", times: 20, lasting: 5 * time.Minute, ongoing: true},
			{in: etcd, text: "slow fdatasync", times: 10, lasting: 5 * time.Minute, ongoing: true},
			{in: etcd | bootkube, text: "etcdserver: request timed out", times: 20, lasting: 5 * time.Minute, ongoing: true},
		},
		refutedBy: []*sign{finished},
	}, {
		id: "cloud-controller", summary: "No cloud controller has initialized the nodes",
		advice:    "Look at the cloud controller manager's pods and credentials. On the platform external you supply it, as manifests.",
		signs:     []*sign{{in: nodeList, text: "node.cloudprovider.kubernetes.io/uninitialized"}},
		refutedBy: []*sign{tookOver},
	}, {
		id: "pod-network", summary: "The pod network does not start",
		advice: "Look at the pods in openshift-network-operator and openshift-ovn-kubernetes, or those of your own network plugin.",
		signs: []*sign{{
			// CRI-O's "No" before this has lost its capital in later releases.
			in: nodeJournal, text: " CNI configuration file in ", times: 10, lasting: 10 * time.Minute, ongoing: true,
			until: anyOf(`event="NodeReady"`, "it just became ready"),
		}},
	}, {
		id: "machine-network", summary: "The bootstrap machine has no address in the machine network",
		advice: "etcd may be using the wrong one. Make networking.machineNetwork in the install-config cover the machines' addresses, and install again.",
		// The address that it then guesses is mostly right, and a wrong one does no harm until masters need etcd.
		signs:     []*sign{{in: bootkube, text: "couldn't detect the bootstrap IP automatically", lasting: 20 * time.Minute}},
		onlyWith:  masterJoined(),
		refutedBy: []*sign{finished},
	}, {
		id: "masters-missing", summary: "Masters have not joined the cluster, or do not run its control plane",
		advice: "Check that each one is powered on and has booted from master.ign. Its console shows how far it got.",
		signs: []*sign{
			{in: bootkube, text: "error while checking pod status", until: anyOf(mastersTookOver)},
			{in: bootkube, text: "DoesNotExist", with: anyOf("Pod Status:"), lasting: 20 * time.Minute, until: anyOf(mastersTookOver)},
			{in: installer, text: "timed out waiting for ", with: anyOf("not joined: master-", "the Kubernetes API at https://127.0.0.1:"), until: anyOf(nextWait)},
		},
		clues: []*sign{{in: bootkube, text: "not joined: master-"}, {in: gatherLog, text: "ssh: connect to host"}, unreachable},
	}, {
		id: "workers-missing", summary: "Workers have not joined a local cluster",
		advice:   `See how far they got with "slipway status", their console logs and "slipway ssh NODE -- sudo journalctl".`,
		yieldsTo: anyOf("masters-missing"),
		signs:    []*sign{{in: installer, text: "timed out waiting for ", with: anyOf("not joined: worker-"), until: anyOf(nextWait)}},
	}, {
		id: "etcd-members", summary: "Too few masters have become members of etcd",
		advice: "The bootstrap machine's member cannot leave until they have. Check that every master is a Ready node, and read the logs of etcd and its operator there.",
		signs: []*sign{
			{in: bootkube, text: "waiting on condition EtcdRunningInCluster", lasting: 5 * time.Minute, until: anyOf(etcdHandedOver)},
			{in: etcdStatus, text: "NotEnoughEtcdMembers"},
		},
		refutedBy: []*sign{finished},
	}, {
		id: "manifests-pending", summary: "Some manifests cannot be created",
		advice:   "Their namespace or CRD may be missing, or come from an operator that has not started. Add it to the manifests, or create those objects after the install.",
		yieldsTo: anyOf("invalid-manifest"),
		signs: []*sign{
			{in: bootkube, text: "failed to create some manifests", times: 10, lasting: 15 * time.Minute, ongoing: true, until: anyOf(manifestsCreated)},
			{in: installer, text: ": cannot create ", with: anyOf("timed out waiting for "), until: anyOf(nextWait)},
		},
		clues: []*sign{{in: bootkube, text: "unable to get REST mapping", ongoing: true}},
	}, {
		id: "hand-over-failed", summary: "bootkube fails while it hands over to the masters",
		advice:   "Read the end of bootstrap/journals/bootkube.log, and the masters' logs in control-plane.",
		yieldsTo: anyOf("invalid-manifest", "bootstrap-api-down", "masters-missing", "etcd-members", "manifests-pending"),
		recorded: services.handOverFailed,
	}}
}
