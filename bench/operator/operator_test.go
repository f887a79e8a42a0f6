//go:build linux

// Package operator measures the machine config operator against a real API
// server, with simulated nodes.
package operator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/testutil/apiserver"
	"slipway/internal/wait"
)

const (
	group   = "/apis/machineconfiguration.openshift.io/v1/"
	configs = 200
	idleFor = 20 * time.Second
)

// BenchmarkOperator rolls one change out, a tenth of the nodes at a time, and then watches the operator at rest.
func BenchmarkOperator(b *testing.B) {
	program := filepath.Join(b.TempDir(), "slipway-node")
	if output, err := exec.Command("go", "build", "-o", program, "slipway/cmd/slipway-node").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for _, nodes := range []int{50, 500} {
		b.Run(fmt.Sprint(nodes, "-nodes"), func(b *testing.B) {
			s := newSite(b, nodes)
			operator := s.startOperator(program)
			first := s.awaitUpdate("")

			s.writes.Store(0)
			b.ResetTimer()
			s.must(kube.Create(b.Context(), s.api, group+"machineconfigs", fileConfig(configs)))
			s.awaitUpdate(first)
			b.StopTimer()
			time.Sleep(10 * time.Second) // for the old rendered config to be collected
			b.ReportMetric(float64(s.writes.Swap(0))/float64(nodes), "writes/node")

			time.Sleep(idleFor)
			status, err := operator.NewStatus()
			s.must(err)
			b.ReportMetric(float64(s.writes.Load()), "idle-writes")
			b.ReportMetric(float64(status.VmHWM)/(1<<20), "peak-MiB")
		})
	}
}

type site struct {
	*testing.B
	server *apiserver.Server
	api    *kube.Client
	nodes  int
	// writes counts the operator's, apart from renewals of its lease.
	writes atomic.Int64
}

func (s *site) must(errs ...error) {
	s.Helper()
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
}

func fileConfig(n int) *mcfgv1.MachineConfig {
	file := machineconfig.File(fmt.Sprint("/etc/file-", n), 0o644, []byte(strings.Repeat("x", 1000)))
	return machineconfig.New(fmt.Sprint("50-file-", n), "worker", ignition.Config{Storage: ignition.Storage{Files: []ignition.File{file}}}).Object
}

// newSite makes what a bootstrap node would, and the nodes.
func newSite(b *testing.B, nodes int) *site {
	b.Helper()
	s, ctx := &site{B: b, server: apiserver.Start(b), nodes: nodes}, b.Context()
	var crds [][]byte
	for group, kinds := range map[string][]string{mcfgv1.GroupName: schema.MachineConfigKinds(), "config.openshift.io": {"Scheduler", "Infrastructure"}} {
		for _, kind := range kinds {
			crd, _ := schema.CRD(release.Default, group, kind)
			crds = append(crds, crd)
		}
	}
	s.server.InstallCRDs(b, crds...)

	shape := plan.Plan{
		Masters: 1, Workers: nodes, HostPrefix: 24,
		Machines: netip.MustParsePrefix("10.213.0.0/22"), Pods: netip.MustParsePrefix("10.128.0.0/14"), Services: netip.MustParsePrefix("172.30.0.0/16"),
	}
	in, _ := nodeconfig.ReadInputs(shape, nil) // it misses only the Proxy manifest
	pairs, errPKI := pki.Set{}.Ensure(ctx, pki.Shared(pki.ECDSA, "localhost"), time.Now())
	in.Controller.Spec.RootCAData, in.Controller.Spec.KubeAPIServerServingCAData = pairs.Bundle(pki.RootCA), pairs.Bundle(pki.RootCA)
	pool := machineconfig.Pool("worker")
	pool.Spec.MaxUnavailable = new(intstr.FromString("10%"))
	var errAPI error
	s.api, errAPI = kube.Open(s.server.Kubeconfig)
	s.must(errPKI, errAPI)
	s.must(
		kube.Create(ctx, s.api, "/api/v1/namespaces", corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: seed.Namespace}}),
		kube.Create(ctx, s.api, "/api/v1/namespaces/"+seed.Namespace+"/secrets", corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: manifests.ConfigServerSecret},
			Data:       map[string][]byte{corev1.TLSCertKey: pairs[pki.ConfigServer].Cert, corev1.TLSPrivateKeyKey: pairs[pki.ConfigServer].Key},
		}),
		kube.Create(ctx, s.api, group+"controllerconfigs", in.Controller),
		kube.Create(ctx, s.api, group+"machineconfigpools", pool),
		seed.PublishPools(ctx, s.api, nil),
		seed.PublishPlan(ctx, s.api, shape))
	for n := range configs {
		s.must(kube.Create(ctx, s.api, group+"machineconfigs", fileConfig(n)))
	}
	for _, member := range shape.Members()[1:] {
		s.must(kube.Create(ctx, s.api, kube.Nodes, corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: member.Name, Annotations: nodestate.State{
				nodestate.CurrentConfig: "none", nodestate.DesiredConfig: "none", nodestate.Phase: nodestate.Done,
			}},
			Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
		}))
	}
	go s.playDaemons(ctx)
	return s
}

// playDaemons has every node take its desired config at once.
func (s *site) playDaemons(ctx context.Context) {
	nodes := kubernetes.NewForConfigOrDie(s.server.Config).CoreV1().Nodes()
	for ctx.Err() == nil {
		changes, err := nodes.Watch(ctx, metav1.ListOptions{})
		if err != nil {
			continue
		}
		for change := range changes.ResultChan() {
			if node, ok := change.Object.(*corev1.Node); ok && nodestate.State(node.Annotations).InFlight() {
				done := metav1.ObjectMeta{Annotations: nodestate.State{nodestate.CurrentConfig: node.Annotations[nodestate.DesiredConfig]}}
				_ = kube.Patch(ctx, s.api, kube.Nodes+"/"+node.Name, metav1.PartialObjectMetadata{ObjectMeta: done}) // a failure shows as a time-out
			}
		}
	}
}

// startOperator runs the real program, behind a proxy that counts its writes.
func (s *site) startOperator(program string) procfs.Proc {
	target, errURL := url.Parse(s.server.Config.Host)
	transport, errTransport := rest.TransportFor(s.server.Config)
	s.must(errURL, errTransport)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			if r.SetURL(target); r.In.Method != http.MethodGet && !strings.Contains(r.In.URL.Path, "/leases") {
				s.writes.Add(1)
			}
		},
	})
	s.Cleanup(proxy.Close)
	kubeconfig := filepath.Join(s.TempDir(), "kubeconfig")
	text, err := pki.Kubeconfig{Cluster: "bench", User: "operator", Server: proxy.URL}.YAML()
	operator := exec.CommandContext(s.Context(), program, "operator", kubeconfig, "127.0.0.1:0")
	s.must(err, os.WriteFile(kubeconfig, text, 0o600), operator.Start())
	s.Cleanup(func() { _ = operator.Wait() }) // it was killed
	process, err := procfs.NewProc(operator.Process.Pid)
	s.must(err)
	return process
}

// awaitUpdate waits until all nodes have a config other than the one given, and returns it.
func (s *site) awaitUpdate(old string) (config string) {
	s.must(wait.For(s.Context(), wait.Condition{Goal: "the pool", Limit: 3 * time.Minute, Interval: 100 * time.Millisecond, Check: func(ctx context.Context) error {
		pool, err := kube.Get[mcfgv1.MachineConfigPool](ctx, s.api, group+"machineconfigpools/worker")
		if config = pool.Status.Configuration.Name; err == nil && (config == old || int(pool.Status.ReadyMachineCount) != s.nodes) {
			err = fmt.Errorf("%d nodes are updated", pool.Status.ReadyMachineCount)
		}
		return err
	}}))
	return config
}
