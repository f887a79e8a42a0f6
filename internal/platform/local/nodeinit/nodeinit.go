//go:build linux

// Package nodeinit is a node's first process. It does what the initramfs does
// on a real machine, Ignition above all, and then becomes systemd.
package nodeinit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"golang.org/x/sys/unix"

	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/platform/local/image"
)

const (
	// ConfigFile is the node's Ignition config. It is deleted once it has been applied.
	ConfigFile = "/etc/slipway/config.ign"
	// Unfinished exists while Ignition is at work.
	Unfinished = "/.ignition-unfinished"

	systemd = "/lib/systemd/systemd"
	// fetched is where Ignition keeps the whole config between its stages.
	fetched = "/run/ignition.json"
	root    = disk.Disk("/")
)

// Run prepares the node and executes systemd. It returns only if that fails.
func Run(bootID string) error {
	if os.Getpid() != 1 {
		return errors.New("init runs only as a node's first process")
	}
	if err := disguiseKernel(bootID); err != nil {
		return err
	}
	if _, err := os.Stat(ConfigFile); !errors.Is(err, fs.ErrNotExist) {
		if err := provision(); err != nil {
			return err
		}
	} else if _, err := root.Open(bootID); err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Opening the journal undoes half an update, before any service can start from it.
		fmt.Println("Cannot check for an interrupted update:", err)
	}
	// Pods' volumes need mounts to propagate.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SHARED, ""); err != nil {
		return fmt.Errorf("cannot share mounts: %w", err)
	}
	return unix.Exec(systemd, []string{systemd}, os.Environ())
}

// disguiseKernel covers host-wide settings with private files. The kubelet
// insists on these values, and would otherwise set them for the host.
func disguiseKernel(bootID string) error {
	errs := []error{os.Symlink(os.DevNull, "/dev/kmsg")}
	for name, value := range map[string]string{
		"vm/overcommit_memory":      "1",
		"vm/panic_on_oom":           "0",
		"kernel/panic":              "10",
		"kernel/panic_on_oops":      "1",
		"kernel/keys/root_maxkeys":  "1000000",
		"kernel/keys/root_maxbytes": "25000000",
		"kernel/random/boot_id":     bootID,
	} {
		cover := filepath.Join("/run/slipway/sysctl", name)
		errs = append(errs,
			os.MkdirAll(filepath.Dir(cover), 0o755),
			os.WriteFile(cover, []byte(value+"\n"), 0o644),
			unix.Mount(cover, "/proc/sys/"+name, "", unix.MS_BIND, ""))
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("cannot cover the host's kernel settings: %w", err)
	}
	return nil
}

func provision() error {
	for _, step := range []func() error{
		func() error { return os.WriteFile(Unfinished, nil, 0o600) },
		func() error { return runIgnition("fetch") },
		saveOriginals,
		func() error { return runIgnition("files") },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(fetched), os.Remove(ConfigFile), os.Remove(Unfinished))
}

func runIgnition(stage string) error {
	ignition := exec.Command(image.Ignition, "-platform", "file", "-stage", stage, "-root", "/", "-log-to-stdout")
	ignition.Env = append(os.Environ(), "IGNITION_CONFIG_FILE="+ConfigFile)
	// Its standard error is dropped: on a failure it prints the whole config there, private keys and all.
	ignition.Stdout = os.Stdout
	if err := ignition.Run(); err != nil {
		return fmt.Errorf("Ignition failed in its %s stage: %w", stage, err)
	}
	return nil
}

// saveOriginals keeps what the image has at the paths of the node's MachineConfig, for when one is removed from it.
func saveOriginals() error {
	var config types.Config
	data, err := os.ReadFile(fetched)
	if err := errors.Join(err, json.Unmarshal(data, &config)); err != nil {
		return err
	}
	for _, file := range config.Storage.Files {
		if file.Path == disk.FirstConfig {
			object, err := machineconfig.Contents(file)
			return cmp.Or(err, root.SaveOriginals(object))
		}
	}
	return nil
}
