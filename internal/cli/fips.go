package cli

import (
	"crypto/fips140"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

// enterFIPS returns nil only in FIPS 140 mode. Go enters that mode at start-up
// or never, so the process replaces itself with the same command in that mode.
func enterFIPS() error {
	const setting = "fips140=on"
	if fips140.Enabled() {
		return nil
	}
	settings := os.Getenv("GODEBUG")
	if strings.HasSuffix(settings, setting) {
		return errors.New("this build of Slipway has no FIPS 140 mode, which `fips: true` needs")
	}
	program, err := os.Executable()
	if err == nil {
		// The last setting of a name wins.
		err = os.Setenv("GODEBUG", strings.TrimPrefix(settings+","+setting, ","))
	}
	if err == nil {
		err = syscall.Exec(program, os.Args, os.Environ())
	}
	return fmt.Errorf("cannot restart in FIPS 140 mode (%w); run the command with GODEBUG=%s", err, setting)
}
