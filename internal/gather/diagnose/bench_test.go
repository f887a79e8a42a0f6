package diagnose

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	fastgzip "github.com/klauspost/compress/gzip"
)

const (
	journalSize = 8 << 20
	journals    = 128
)

// BenchmarkGigabyte analyses 1 GiB of journals, all of which rules read, beside only decompressing them.
func BenchmarkGigabyte(b *testing.B) {
	path := writeLargeBundle(b)
	for _, reader := range []struct {
		name string
		read func(io.Reader) error
	}{
		{"analyze", func(r io.Reader) error { _, err := Read(b.Context(), r, nil); return err }},
		{"gunzip", func(r io.Reader) error { return drain(fastgzip.NewReader(r)) }},
		{"gunzip-stdlib", func(r io.Reader) error { return drain(gzip.NewReader(r)) }},
	} {
		b.Run(reader.name, func(b *testing.B) {
			b.SetBytes(journals * journalSize)
			b.ReportAllocs()
			defer watchMemory(b)()
			for b.Loop() {
				bundle, err := os.Open(path)
				if err == nil {
					err = reader.read(bundle)
					bundle.Close()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func drain(r io.Reader, err error) error {
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return err
}

// watchMemory reports, when its result is called, the most that the runtime has held meanwhile.
func watchMemory(b *testing.B) func() {
	b.Helper()
	debug.FreeOSMemory()
	stop, peak := make(chan struct{}), make(chan uint64)
	go func() {
		var stats runtime.MemStats
		for most := uint64(0); ; {
			runtime.ReadMemStats(&stats)
			most = max(most, stats.Sys-stats.HeapReleased)
			select {
			case <-stop:
				peak <- most
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(stop)
		b.ReportMetric(float64(<-peak)/(1<<20), "peak-MiB")
	}
}

// writeLargeBundle compresses one journal, and repeats it as members of the gzip stream.
func writeLargeBundle(b *testing.B) string {
	b.Helper()
	journal := compress(kubeletJournal(), gzip.DefaultCompression)
	var bundle []byte
	for i := range journals {
		var header bytes.Buffer
		name := fmt.Sprintf("log-bundle-1/control-plane/master-%d/journals/journal.log", i)
		if err := tar.NewWriter(&header).WriteHeader(&tar.Header{Name: name, Size: journalSize}); err != nil {
			b.Fatal(err)
		}
		bundle = append(append(bundle, compress(header.Bytes(), gzip.BestSpeed)...), journal...)
	}
	bundle = append(bundle, compress(archive(b), gzip.BestSpeed)...)
	b.Logf("the bundle has %d MiB", len(bundle)>>20)
	path := filepath.Join(b.TempDir(), "bundle.tar.gz")
	if err := os.WriteFile(path, bundle, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// kubeletJournal is that of a master in trouble: one line in ten has a phrase that rules follow.
func kubeletJournal() []byte {
	messages := []string{
		`kubelet.go:2453] "SyncLoop (PLEG): event for pod" pod="POD" event={"ID":"UID","Type":"ContainerStarted","Data":"HASH"}`,
		`reconciler_common.go:218] "operationExecutor.MountVolume started for volume \"config\" (UniqueName: \"kubernetes.io/configmap/UID-config\")" pod="POD"`,
		`operation_generator.go:637] "MountVolume.SetUp succeeded for volume \"serving-cert\" (UniqueName: \"kubernetes.io/secret/UID-serving-cert\")" pod="POD"`,
		`prober.go:107] "Probe failed" probeType="Readiness" pod="POD" podUID="UID" output="dial tcp 10.128.0.14:8443: connect: connection refused"`,
		`util.go:30] "No sandbox for pod can be found. Need to start a new one" pod="POD"`,
		`reflector.go:368] Caches populated for *v1.ConfigMap from object-"POD"`,
		`pod_workers.go:1301] "Error syncing pod, skipping" err="failed to \"StartContainer\" with CrashLoopBackOff" pod="POD" podUID="UID"`,
		`scope.go:117] "RemoveContainer" containerID="HASH"`,
		`kubelet.go:2542] "SyncLoop (probe)" probe="readiness" status="ready" pod="POD"`,
		`kubelet.go:2916] "Container runtime network not ready" networkReady="no CNI configuration file in /etc/kubernetes/cni/net.d/."`,
	}
	random := rand.New(rand.NewPCG(1, 1))
	var pods []*strings.Replacer
	for i := range 60 {
		id := func() string { return fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64()) }
		pods = append(pods, strings.NewReplacer("POD", fmt.Sprintf("openshift-operator-%d/controller-%.10s", i, id()), "UID", id(), "HASH", id()+id()))
	}
	var journal []byte
	for at := installStart; len(journal) < journalSize; at = at.Add(time.Duration(random.Int64N(int64(100 * time.Millisecond)))) {
		journal = fmt.Appendf(journal, "%s master-0 kubelet.service[2400]: I%s    2400 %s\n", at.Format(timeFormats["unit"]),
			at.Format("0102 15:04:05.000000"), pods[random.IntN(len(pods))].Replace(messages[random.IntN(len(messages))]))
	}
	return journal[:journalSize]
}
