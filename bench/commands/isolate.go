package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
)

// isolated reports whether loopback is all the network that there is.
func isolated() (bool, error) {
	links, err := net.Interfaces()
	return !slices.ContainsFunc(links, func(link net.Interface) bool { return link.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }), err
}

// rerunIsolated runs this program again in a network namespace that has only
// loopback, so that a call which passes by the stand-ins reaches no real cloud.
func rerunIsolated() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command("unshare", append([]string{"--net", "--map-root-user", "sh", "-ec", `ip link set lo up; exec "$@"`, "sh", self}, os.Args[1:]...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the run in a network namespace failed: %w", err)
	}
	return nil
}
