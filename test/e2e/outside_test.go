//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Addresses that the test gives to its own network namespace, which the clusters take for the host.
const (
	outsideAddress   = "198.51.100.7"
	linkLocalAddress = "169.254.7.7"
	// serviceAddress is in the clusters' service network, and podAddress in their cluster network.
	serviceAddress = "172.30.7.7"
	podAddress     = "10.131.7.7"
)

// serveOutside answers HTTP on port 8080 of every address, and echoes UDP on port 8007 of the outside one.
func (c cluster) serveOutside() {
	for _, address := range []string{outsideAddress, linkLocalAddress, serviceAddress, podAddress} {
		c.must(exec.Command("ip", "address", "add", address+"/32", "dev", "lo"))
		c.Cleanup(func() { c.must(exec.Command("ip", "address", "del", address+"/32", "dev", "lo")) })
	}
	c.write("../hosts", outsideAddress+" outside.example.net shortname\n")
	if err := syscall.Mount(c.path("../hosts"), "/etc/hosts", "", syscall.MS_BIND, ""); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = syscall.Unmount("/etc/hosts", syscall.MNT_DETACH) })

	web, errWeb := net.Listen("tcp4", ":8080")
	echo, errEcho := net.ListenPacket("udp4", outsideAddress+":8007")
	if errWeb != nil || errEcho != nil {
		c.Fatal(errWeb, errEcho)
	}
	c.Cleanup(func() { web.Close(); echo.Close() })
	go func() {
		_ = http.Serve(web, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/large" {
				_, _ = w.Write(make([]byte, 20<<20))
			} else {
				_, _ = io.WriteString(w, "outside")
			}
		}))
	}()
	go func() {
		for buffer := make([]byte, 1500); ; {
			size, sender, err := echo.ReadFrom(buffer)
			if err != nil {
				return
			}
			_, _ = echo.WriteTo(buffer[:size], sender)
		}
	}()
}

func TestTwoClustersAndTheOutside(t *testing.T) {
	open := newCluster(t, shape{name: "open", masters: 1, connected: true})
	closed := newCluster(t, shape{name: "closed", masters: 1})
	open.serveOutside()
	private := open.serveRegistry()
	for _, c := range []cluster{open, closed} {
		c.create()
		c.startPod("probe", "master-0", "exec sleep 1d")
	}
	fetch := func(c cluster, host string) *exec.Cmd {
		return c.inPod("probe", fmt.Sprintf("timeout 5 wget -qO- http://%s:8080 || echo unreachable", host))
	}

	open.run("reaches what the host can", func(c cluster) {
		c.equal("by address", c.must(fetch(c, outsideAddress)), "outside")
		c.eventually("by name", prints("outside", func() *exec.Cmd { return fetch(c, "outside.example.net") }))
		c.equal("by a short name", c.ssh("master-0", "curl -s shortname:8080"), "outside")
		c.equal("a large download", c.must(c.inPod("probe", "wget -qO- http://"+outsideAddress+":8080/large | wc -c")), fmt.Sprint(20<<20))
		c.equal("UDP", c.ssh("master-0", "exec 3<>/dev/udp/"+outsideAddress+"/8007; echo hello >&3; timeout 5 head -c 5 <&3"), "hello")
	})
	open.run("pulls from a private registry", func(c cluster) {
		c.kubectl("run", "pulled", "--image", private)
		c.kubectl("wait", "--for=condition=Ready", "--timeout", patience.String(), "pod/pulled")
	})
	open.run("keeps internal traffic inside", func(c cluster) {
		for _, address := range []string{linkLocalAddress, serviceAddress, podAddress, "10.213.0.1"} {
			c.equal(address, c.must(fetch(c, address)), "unreachable")
		}
	})
	closed.run("isolated", func(c cluster) {
		c.equal("by address", c.must(fetch(c, outsideAddress)), "unreachable")
		c.fails(c.command("ssh", "master-0", "--", "getent hosts outside.example.net"), 2, "")
	})
	closed.run("a lone master takes workloads", func(c cluster) {
		c.equal("workers", c.kubectl("get", "nodes", "-l", "node-role.kubernetes.io/worker", "-o", "name"), "node/master-0")
		c.eventually("taints", prints("", func() *exec.Cmd { return c.client("kubectl", "get", "nodes", "-o", "jsonpath={..taints}") }))
	})
	open.run("the API is on loopback only", func(c cluster) {
		var hosts []string
		for listener := range strings.Lines(c.must(exec.Command("ss", "-Hltunp"))) {
			if strings.Contains(listener, "slipway-node") {
				host, _, _ := net.SplitHostPort(strings.Fields(listener)[4])
				hosts = append(hosts, host)
			}
		}
		c.equal("listeners", strings.Join(hosts, " "), "127.0.0.1 127.0.0.1")
	})
	closed.run("destroyed without its directory", func(c cluster) {
		infraID := c.status().InfraID
		if list := c.slipway("list", "clusters"); !strings.Contains(list, infraID) || !strings.Contains(list, open.dir) {
			c.Errorf("list clusters printed:\n%s", list)
		}
		c.fails(c.command("destroy", "cluster", "--platform", "local", "--infra-id", ".."), 1, "has no cluster")
		c.slipway("destroy", "cluster", "--dry-run")
		c.kubectl("get", "pod/probe")
		c.slipway("destroy", "cluster", "--platform", "local", "--infra-id", infraID)
		c.equal("traces", strings.Join(traces(infraID), " "), "")
		c.fails(c.command("create", "cluster"), 1, "is no longer in")
		c.equal("the other cluster", c.must(fetch(open, outsideAddress)), "outside")
	})
}
