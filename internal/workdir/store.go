package workdir

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// formatVersion rises whenever an older program would misread stateDir.
const formatVersion = 1

const (
	stateDir = ".slipway"
	// stateFile names the bases that belong to it, so replacing it switches both at once.
	stateFile = stateDir + "/state.json"
	lockFile  = stateDir + "/lock"
	// stagingDir holds a commit that is being written. It is discarded after a kill.
	stagingDir = stateDir + "/staging"
	// commitDir is stagingDir once it is complete. It is carried out after a kill.
	commitDir = stateDir + "/commit"
)

const (
	publicMode     fs.FileMode = 0o644
	privateMode    fs.FileMode = 0o600
	publicDirMode  fs.FileMode = 0o755
	privateDirMode fs.FileMode = 0o700
)

// store is an install directory on disk.
type store struct {
	root string
	disk disk
}

func newStore(root string) store { return store{root, osDisk{}} }

func (s store) path(elements ...string) string {
	return filepath.Join(s.root, filepath.Join(elements...))
}

// read returns one of the user's files, or nil if there is none.
func (s store) read(name string) (*content, error) {
	found, err := readFile(s.path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, s.failed("read", name, err)
	}
	return found, nil
}

// record is the content of stateFile.
type record struct {
	Version int `json:"version"`
	// Bases is the digest of the archive of bases.
	Bases string          `json:"bases"`
	State json.RawMessage `json:"state"`
}

func (r record) exists() bool { return r.Version != 0 }

func (r record) basesName() string { return "bases-" + r.Bases + ".tar" }

// encode leaves the layout of State alone, so that it reads back byte for byte.
func (r record) encode() []byte {
	return fmt.Appendf(nil, `{"version":%d,"bases":%q,"state":%s}`+"\n", r.Version, r.Bases, r.State)
}

// stored is one commit: a record with its bases.
type stored struct {
	record
	bases bases
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// load reads the last commit.
func (s store) load() (stored, error) {
	record, err := s.loadRecord(stateFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if len(s.basesFiles()) > 0 && !exists(s.path(commitDir)) {
			return stored{}, s.damaged(stateFile, "is missing")
		}
		return stored{}, nil
	case err != nil:
		return stored{}, err
	}
	bases, err := s.loadBases(stateDir, record)
	return stored{record, bases}, err
}

func (s store) loadRecord(name string) (record, error) {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return record{}, s.failed("read", name, err)
	}
	var loaded record
	// A newer format may give the other fields other types, so its version counts first.
	err = json.Unmarshal(data, &loaded)
	switch {
	case loaded.Version > formatVersion:
		return record{}, fmt.Errorf("%s has format version %d, and this program reads up to %d; use the newer Slipway that wrote it",
			s.path(name), loaded.Version, formatVersion)
	case err != nil, loaded.Version < 1, loaded.State == nil:
		return record{}, s.damaged(name, "is damaged")
	}
	return loaded, nil
}

func (s store) loadBases(dir string, record record) (bases, error) {
	name := dir + "/" + record.basesName()
	data, err := os.ReadFile(s.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, s.damaged(name, "is missing")
	case err != nil:
		return nil, s.failed("read", name, err)
	}
	bases, err := decodeBases(data)
	if err != nil || digest(data) != record.Bases {
		return nil, s.damaged(name, "is damaged")
	}
	return bases, nil
}

// basesFiles lists the archives of bases in stateDir.
func (s store) basesFiles() []string {
	names, _ := fs.Glob(os.DirFS(s.path(stateDir)), "bases-*.tar") // Only a bad pattern fails.
	return names
}

func (s store) check() error {
	info, err := os.Stat(s.root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the directory %s does not exist; check --dir", s.root)
	case err != nil:
		return s.failed("read", ".", err)
	case !info.IsDir():
		return fmt.Errorf("%s is not a directory; check --dir", s.root)
	}
	return nil
}

func (s store) emptied(bases bases) bool {
	for path := range bases {
		if exists(s.path(path)) {
			return false
		}
	}
	return len(bases) > 0
}
