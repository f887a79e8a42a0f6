//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"slipway/internal/graph"
	"slipway/internal/kube"
	"slipway/internal/platform/local"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/plan"
)

var hostAPI = netip.MustParseAddrPort("127.0.0.1:16443")

// Preflight checks are skipped, as kubeadm needs in a container. Its Corefile
// has two lines that our CoreDNS does not know, so that add-on is printed, cleaned
// of them and of kubeadm's chatter, and applied apart.
const (
	initScript = `kubeadm init --config ` + configFile + ` --upload-certs --skip-phases preflight,addon/coredns`
	dnsScript  = `kubeadm init phase addon coredns --config ` + configFile + ` --print-manifest |
		sed '/ disable /d; /^\[patches]/d; s/^---/&\n/' |
		kubectl --kubeconfig /etc/kubernetes/admin.conf create -f -`
	joinScript = `kubeadm join --config ` + configFile + ` --skip-phases preflight`
)

// kubeadmCluster is one run. Its nodes, network and load balancer are Slipway's.
type kubeadmCluster struct {
	hub.Dir
	plan plan.Plan
}

func (k *kubeadm) build(ctx context.Context, s shape, measure meter) (err error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	const name = "bench-kubeadm"
	c := kubeadmCluster{local.DefaultHome().Cluster(name), plan.Plan{
		Name: name, InfraID: name, Domain: "kubeadm.example.test", Masters: s.masters, Workers: s.workers, Isolated: true,
		Machines: netip.MustParsePrefix("10.213.0.0/22"), Services: netip.MustParsePrefix("172.30.0.0/16"),
		Pods: netip.MustParsePrefix("10.128.0.0/14"), HostPrefix: 23,
	}}
	defer func() { err = errors.Join(err, c.Destroy(context.WithoutCancel(ctx))) }()
	return measure(func() error {
		if err := c.Create(ctx, hub.Record{Plan: c.plan}, k.image); err != nil {
			return err
		}
		if err := c.Start(ctx, k.nodeProgram, hostAPI); err != nil {
			return err
		}
		if err := graph.Run(ctx, c.steps()...); err != nil {
			return err
		}
		return c.awaitSystemPods(ctx, filepath.Join(k.scratch, "kubeconfig"))
	})
}

// steps are as parallel as kubeadm allows: only masters join one at a time, since etcd takes one new member at once.
func (c kubeadmCluster) steps() []graph.Task {
	script := func(node plan.Node, script string) *graph.Step[[]byte] {
		return graph.New(node.Name, func(ctx context.Context) ([]byte, error) { return c.run(ctx, node, script) })
	}
	members := c.plan.Members()
	initialised := script(members[0], initScript).After(c.boot(members[0]))
	steps := []graph.Task{script(members[0], dnsScript).After(initialised)}
	lastMaster := initialised
	for _, node := range members[1:] {
		joined := script(node, joinScript).After(initialised, c.boot(node))
		if node.Role == plan.Master {
			lastMaster = joined.After(lastMaster)
		}
		steps = append(steps, joined)
	}
	return steps
}

func (c kubeadmCluster) boot(node plan.Node) graph.Task {
	return graph.Do("boot of "+node.Name, func(ctx context.Context) error {
		ignition, err := kubeadmIgnition(c.plan, node)
		if err != nil {
			return err
		}
		return c.StartNode(ctx, node.Name, ignition)
	})
}

func (c kubeadmCluster) run(ctx context.Context, node plan.Node, script string) ([]byte, error) {
	client, err := c.SSH(ctx, node.Name)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	session.Stdin = strings.NewReader("systemctl start containerd\n" + script)
	output, err := session.CombinedOutput("sudo bash -e -o pipefail")
	if err != nil {
		return nil, fmt.Errorf("%s on %s: %w\n%s", script, node.Name, err, output)
	}
	return output, nil
}

// awaitSystemPods expects four static pods on each master, kube-proxy on each node, and two of CoreDNS.
func (c kubeadmCluster) awaitSystemPods(ctx context.Context, kubeconfig string) error {
	admin, err := c.run(ctx, c.plan.MasterNodes()[0], "cat /etc/kubernetes/admin.conf")
	if err != nil {
		return err
	}
	if err := os.WriteFile(kubeconfig, bytes.ReplaceAll(admin, []byte(c.plan.InternalAPI()), []byte("https://"+hostAPI.String())), 0o600); err != nil {
		return err
	}
	api, err := kube.Open(kubeconfig)
	if err != nil {
		return err
	}
	return awaitPods(ctx, api, 4*c.plan.Masters+len(c.plan.Members())+2)
}
