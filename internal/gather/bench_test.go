//go:build linux

package gather_test

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/testutil"
)

const (
	roundTrip  = 50 * time.Millisecond
	containers = 20
)

// BenchmarkThreeMasters compares the command with the same work done serially, over links that each add a delay.
func BenchmarkThreeMasters(b *testing.B) {
	u := newUser(b)
	var hosts []string
	bootstrap := busyMachine(u, "bootstrap")
	for _, m := range []*machine{bootstrap, busyMachine(u, "m0"), busyMachine(u, "m1"), busyMachine(u, "m2")} {
		hosts = append(hosts, delayed(b, m.endpoint()))
	}
	bootstrap.write("serial.sh", string(must(os.ReadFile("testdata/serial.sh"))))
	bootstrap.write("ssh_config", fmt.Sprintf("User core\nIdentityFile %q\nIdentityAgent none\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel error\n"+
		// OpenSSH's default exchange costs far more processor time than Slipway's, which is not what is being compared.
		"KexAlgorithms curve25519-sha256\n", u.key.path))
	run := func(program string, args ...string) string {
		output, err := exec.Command(testutil.Program(b, program), args...).CombinedOutput()
		if err != nil {
			b.Fatalf("%s: %v\n%s", program, err, output)
		}
		return string(output)
	}

	var parallel, serial time.Duration
	config, archive := bootstrap.path("ssh_config"), filepath.Join(u.home, "bundle.tar.gz")
	for b.Loop() {
		start := time.Now()
		u.gather(0, "--skipAnalysis", "--key", u.key.path, "--bootstrap", hosts[0], "--master", strings.Join(hosts[1:], ","))
		middle := time.Now()
		run("ssh", "-F", config, hosts[0], "bash serial.sh bootstrap "+strings.Join(hosts[1:], " "))
		run("scp", "-F", config, hosts[0]+":bundle.tar.gz", archive)
		parallel, serial = parallel+middle.Sub(start), serial+time.Since(middle)
	}

	theirs := []string{"gather.log", "installer.log"}
	for name := range strings.FieldsSeq(run("tar", "-tf", archive)) {
		if !strings.HasSuffix(name, "/") {
			theirs = append(theirs, strings.TrimPrefix(name, "./"))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(theirs)), slices.Sorted(maps.Keys(u.bundle().files))); diff != "" {
		b.Fatalf("the two did different work (-serial +parallel):\n%s", diff)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(theirs)), "files")
	b.ReportMetric(parallel.Seconds()/float64(b.N), "parallel-s")
	b.ReportMetric(serial.Seconds()/float64(b.N), "serial-s")
	b.ReportMetric(serial.Seconds()/parallel.Seconds(), "times-as-fast")
}

// BenchmarkHugeJournal reports the command's peak memory when each of a master's nine journals has 100 MiB.
func BenchmarkHugeJournal(b *testing.B) {
	u := newUser(b)
	m := busyMachine(u, "master")
	lines := must(os.ReadFile(m.path("var/log/journal.txt")))
	journal := must(os.OpenFile(m.path("var/log/journal.txt"), os.O_WRONLY|os.O_APPEND, 0))
	defer journal.Close()
	for range 100 << 20 / len(lines) {
		must(journal.Write(lines))
	}
	b.SetBytes(9 * 100 << 20)
	for b.Loop() {
		cmd := u.command("gather", "bootstrap", "--skipAnalysis", "--timeout=1h", "--key", u.key.path, "--master", m.address)
		text{b, "the output", string(must(cmd.CombinedOutput()))}.lacks("journals/")
		b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MiB")
		b.ReportMetric(cmd.ProcessState.UserTime().Seconds(), "cpu-s")
	}
}

func busyMachine(u *user, name string) *machine {
	m := u.machine(name).start()
	var list []string
	for i := range containers {
		list = append(list, fmt.Sprintf(`{"id": "%064x", "metadata": {"name": "operator"}}`, i))
	}
	m.write("var/log/cri.json", `{"containers": [`+strings.Join(list, ",")+`]}`)
	var journal strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&journal, "Jan 02 12:00:00 %s kubenswrapper[2301]: I0102 12:00:00.%06d 2301 kubelet.go:2456] \"SyncLoop (PLEG): event for pod\" id=%x\n", name, i, i*i*i)
	}
	m.write("var/log/journal.txt", journal.String())
	return m
}

// delayed returns an address that leads to an endpoint over a slow link.
func delayed(tb testing.TB, endpoint string) string {
	tb.Helper()
	address := newAddress()
	listener := listen(tb, address+":22")
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far := must(net.Dial("tcp", endpoint))
			go relay(near, far)
			go relay(far, near)
		}
	}()
	return address
}

// relay holds each piece back by half a round trip, without limiting how many are under way.
func relay(dst, src net.Conn) {
	type piece struct {
		data []byte
		due  time.Time
	}
	line := make(chan piece, 4096)
	go func() {
		defer close(line)
		for buffer := make([]byte, 64<<10); ; {
			n, err := src.Read(buffer)
			if err != nil {
				return
			}
			line <- piece{slices.Clone(buffer[:n]), time.Now().Add(roundTrip / 2)}
		}
	}()
	defer dst.Close()
	for p := range line {
		time.Sleep(time.Until(p.due))
		_, _ = dst.Write(p.data) // A closed end stops the other direction, and so this one.
	}
}
