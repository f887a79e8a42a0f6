package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

const kubeletPath = "kubernetes/v" + KubernetesVersion + "/bin/linux/" + runtime.GOARCH + "/kubelet"

// publish lays files out as their makers do, and lets a test spoil them.
func publish(t *testing.T, spoil func(fstest.MapFS)) releases {
	t.Helper()
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	if err := errors.Join(writer.AddFS(fstest.MapFS{"LICENSE": {}, "coredns": {Data: []byte("the coredns program")}}), writer.Close(), compressor.Close()); err != nil {
		t.Fatal(err)
	}
	kubelet, coreDNS := []byte("the kubelet program"), fmt.Sprintf("dns/v%s/coredns_%[1]s_linux_%s.tgz", coreDNSVersion, runtime.GOARCH)
	files := fstest.MapFS{
		kubeletPath:             {Data: kubelet},
		kubeletPath + ".sha256": {Data: fmt.Appendf(nil, "%x", sha256.Sum256(kubelet))},
		coreDNS:                 {Data: archive.Bytes()},
		coreDNS + ".sha256":     {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), filepath.Base(coreDNS))},
	}
	spoil(files)
	server := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(server.Close)
	return releases{kubernetes: server.URL + "/kubernetes", coreDNS: server.URL + "/dns"}
}

func TestDownload(t *testing.T) {
	dir, programs := t.TempDir(), []string{"kubelet", "coredns"}
	if err := publish(t, func(fstest.MapFS) {}).download(t.Context(), dir, programs); err != nil {
		t.Fatal(err)
	}
	for _, name := range programs {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != "the "+name+" program" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDownloadKeepsNothingUnverified(t *testing.T) {
	for want, spoil := range map[string]func(fstest.MapFS){
		"does not match its published checksum": func(files fstest.MapFS) { files[kubeletPath].Data = []byte("another program") },
		"404 Not Found":                         func(files fstest.MapFS) { delete(files, kubeletPath+".sha256") },
	} {
		dir := t.TempDir()
		err := publish(t, spoil).download(t.Context(), dir, []string{"kubelet"})
		if kept, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(kept) > 0 {
			t.Errorf("want %q, got %v and the files %v", want, err, kept)
		}
	}
}
