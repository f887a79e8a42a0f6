//go:build linux

// Package nodeinit is a node's first process. It does what the initramfs does
// on a real machine, Ignition above all, and then becomes systemd.
package nodeinit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"

	"slipway/internal/platform/local/image"
)

const (
	// ConfigFile is the node's Ignition config. It is deleted once it has been applied.
	ConfigFile = "/etc/slipway/config.ign"
	// Unfinished exists while Ignition is at work.
	Unfinished = "/.ignition-unfinished"

	systemd = "/lib/systemd/systemd"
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
	if err := os.WriteFile(Unfinished, nil, 0o600); err != nil {
		return err
	}
	for _, stage := range []string{"fetch", "files"} {
		ignition := exec.Command(image.Ignition, "-platform", "file", "-stage", stage, "-root", "/", "-log-to-stdout")
		ignition.Env = append(os.Environ(), "IGNITION_CONFIG_FILE="+ConfigFile)
		// Its standard error is dropped: on a failure it prints the whole config there, private keys and all.
		ignition.Stdout = os.Stdout
		if err := ignition.Run(); err != nil {
			return fmt.Errorf("Ignition failed in its %s stage: %w", stage, err)
		}
	}
	return errors.Join(os.Remove(ConfigFile), os.Remove(Unfinished))
}
