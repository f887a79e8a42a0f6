package install

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/merge"
	"slipway/internal/pki"
)

// TestMain trades memory for time: thousands of creates each leave little but garbage.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	runtime.MemProfileRate = 0
	m.Run()
}

// memoryDir returns a temporary directory, in memory where there is such a place: syncing thousands of commits to a disk is slow.
func memoryDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/dev/shm", "slipway-test-") //nolint:usetesting // t.TempDir cannot choose the place.
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// spare holds the secrets of one cluster, which many tests borrow: making them is most of the cost of a first create.
var spare struct {
	sync.Once
	assets.Secrets
}

// borrowSecrets begins a directory's cluster with the spare keys and password. It gets certificates of its own.
func (s *site) borrowSecrets() {
	s.t.Helper()
	spare.Do(func() {
		lender := &site{t: s.t, Options: Options{Dir: mustHave(os.MkdirTemp("", "slipway-test-")), Now: s.Now}, log: s.log}
		defer lender.remove(".")
		lender.write(configFile, oneWorker)
		lender.check(lender.try(assets.Ignition, merge.Refuse))
		spare.Secrets = lender.state().Secrets
		for name, pair := range spare.PKI {
			spare.PKI[name] = pki.Pair{Key: pair.Key}
		}
	})
	dir, err := Open(context.Background(), s.Dir, "test")
	s.check(err)
	defer dir.Close()
	begun, err := newDraft(context.Background(), &dir.Snapshot, s.Options)
	s.check(err)
	begun.state.Secrets = spare.Secrets
	s.check(dir.Save(begun.state))
}
