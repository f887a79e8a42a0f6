package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// pullFailure is the cause that both programs must find in a bundle.
const pullFailure = "invalid reference format"

const releaseImageRecords = `[
  {"phase": "service start"},
  {"phase": "stage start", "stage": "pull-release-image"},
  {"phase": "stage end", "stage": "pull-release-image", "result": "failure", "errorMessage": "Error: ` + pullFailure + `"}
]`

// bundle writes a log bundle in openshift-install's layout, with journals of 1 MiB each.
func bundle(journals int) step {
	return func(p place) error {
		file, err := os.Create(filepath.Join(p.dir, "bundle.tar.gz"))
		if err != nil {
			return err
		}
		compressed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // The level is valid.
		archive := tar.NewWriter(compressed)
		put := func(name string, data []byte) {
			err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: "log-bundle-1/" + name, Size: int64(len(data)), Mode: 0o644}))
			_, _ = archive.Write(data) // Close reports a failure again.
		}
		put("bootstrap/services/release-image.json", []byte(releaseImageRecords))
		text := journal()
		for i := range journals {
			put(fmt.Sprintf("control-plane/10.0.%d.1/journals/kubelet.log", i), text)
		}
		return errors.Join(err, archive.Close(), compressed.Close(), file.Close())
	}
}

func journal() []byte {
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for len(text) < 1<<20 {
		text = fmt.Appendf(text, "Jan 01 12:00:00 master-0 kubelet[2400]: I0101 12:00:00.%06d 2400 kubelet.go:2453] "+
			`"SyncLoop (PLEG): event for pod" pod="openshift-operator-%d/controller" event={"ID":"%016x","Type":"ContainerStarted"}`+"\n",
			random.IntN(1e6), random.IntN(60), random.Uint64())
	}
	return text
}
