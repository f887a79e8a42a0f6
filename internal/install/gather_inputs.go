package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"slipway/internal/assets"
	"slipway/internal/gather/redact"
	"slipway/internal/gather/remote"
)

// LogName is that of the log in an install directory, ours or openshift-install's.
const LogName = ".openshift_install.log"

// What else openshift-install keeps there.
const (
	foreignState     = ".openshift_install_state.json"
	foreignResources = ".clusterapi_output"
)

const (
	// largestInput bounds a file that is read for its secrets, and logTail what is taken of the installer's log.
	largestInput = 256 << 20
	logTail      = 16 << 20
)

// bootstrapKeyName is that of the generated SSH key among the pairs of a cluster.
const bootstrapKeyName = "bootstrap-ssh"

// generatedKey is the private key that the bootstrap machine trusts, if the directory has it.
func generatedKey(dir string, state State) []byte {
	if pair, ours := state.Secrets.PKI[bootstrapKeyName]; ours {
		return pair.Key
	}
	var foreign struct {
		Pair struct{ Priv []byte } `json:"*tls.BootstrapSSHKeyPair"`
	}
	text, _ := readText(filepath.Join(dir, foreignState), largestInput)
	_ = json.Unmarshal(text, &foreign) // Without this key, the user's are tried.
	return foreign.Pair.Priv
}

// hostKeysOf keeps a record for each cluster, since the next one from this directory may have the same addresses.
func hostKeysOf(dir string, state State) remote.HostKeys {
	metadata := assets.Metadata{InfraID: state.InfraID}
	if !state.exists() {
		text, _ := readText(filepath.Join(dir, assets.MetadataPath), largestInput)
		_ = json.Unmarshal(text, &metadata) // A directory that names no cluster has one record.
	}
	return remote.HostKeys(filepath.Join(dir, strings.TrimSuffix(".known_hosts-"+url.PathEscape(metadata.InfraID), "-")))
}

// knownSecrets reads every file that may hold one of the cluster's. Any may be absent: people move and delete them.
func knownSecrets(dir string, state State) (known redact.Known) {
	stored, _ := json.Marshal(state) // It was read as JSON.
	known.Learn(stored)
	known.Add(state.Secrets.Kubeadmin.Effective)
	for _, pattern := range []string{"install-config.yaml*", "*.ign", "manifests/*", "openshift/*", "auth/*", "tls/*", foreignState, foreignResources + "/*"} {
		for _, name := range filesIn(dir, pattern) {
			text, _ := readText(filepath.Join(dir, name), largestInput)
			if known.Learn(text); name == assets.KubeadminPasswordPath {
				known.Add(string(text))
			}
		}
	}
	return known
}

func filesIn(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // Only a bad pattern fails.
	return slices.DeleteFunc(names, func(name string) bool { return !isRegular(filepath.Join(dir, name)) })
}

// isRegular is false of a pipe or a device, to which people link the log, and which may never end.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ownFiles are what the install directory adds to a bundle.
func ownFiles(dir string, failure error) map[string]func() (io.ReadCloser, error) {
	files := map[string]func() (io.ReadCloser, error){
		"installer.log": func() (io.ReadCloser, error) {
			text, err := lastLines(filepath.Join(dir, LogName), logTail)
			if failure != nil {
				text = fmt.Appendf(text, "time=%q level=error msg=%q\n", time.Now().Format(time.RFC3339), failure)
			}
			return io.NopCloser(bytes.NewReader(text)), err
		},
	}
	for _, name := range filesIn(dir, foreignResources+"/*.yaml") {
		files["clusterapi/"+filepath.Base(name)] = func() (io.ReadCloser, error) { return os.Open(filepath.Join(dir, name)) }
	}
	return files
}

// lastLines returns the whole lines among a file's last bytes. What is not a regular file has none.
func lastLines(path string, size int64) ([]byte, error) {
	if !isRegular(path) {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.NewSectionReader(file, max(0, end-size), size))
	if end > size {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text, err
}
