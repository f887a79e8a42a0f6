package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"slipway/internal/testutil/cloudtest"
)

// An account returns a cloud's stand-in, which is started when a row first needs it.
type account func() standIn

type standIn struct {
	cloudtest.Cloud
	bootImagesFile string
}

func (a account) env() []string {
	if a == nil {
		return nil
	}
	return append(a().Env(), "SLIPWAY_BOOT_IMAGES="+a().bootImagesFile)
}

// takeCalls counts those since it was last called.
func (a account) takeCalls() int {
	if a == nil {
		return 0
	}
	return len(a().Faults().Take())
}

// host gives the stand-ins as much of a test as they use. They last as long as the process.
type host struct {
	testing.TB
	dir string
}

func (h host) account(c cloud, otherClusters int) account {
	return sync.OnceValue(func() standIn {
		s := standIn{c.start(), filepath.Join(h.TempDir(), "boot-images.json")}
		if err := os.WriteFile(s.bootImagesFile, s.BootImages(), 0o600); err != nil {
			h.Fatal(err)
		}
		for i := range otherClusters {
			s.SeedUpstream(fmt.Sprint("other", i), fmt.Sprintf("other%d-%05d", i, i))
		}
		return s
	})
}

func (h host) TempDir() string {
	dir, err := os.MkdirTemp(h.dir, "stand-in-")
	if err != nil {
		h.Fatal(err)
	}
	return dir
}

func (host) Helper()                           {}
func (host) Cleanup(func())                    {}
func (host) Error(args ...any)                 { log.Fatal(args...) }
func (host) Fatal(args ...any)                 { log.Fatal(args...) }
func (host) Errorf(format string, args ...any) { log.Fatalf(format, args...) }
func (host) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }
func (host) Skipf(format string, args ...any)  { log.Fatalf(format, args...) }
