// Slipway installs OpenShift and OKD clusters.
package main

import (
	"os"
	"runtime"

	"slipway/cmd/slipway/headroom"
	"slipway/internal/cli"
)

func main() {
	runtime.KeepAlive(headroom.Reserve)
	os.Exit(cli.Main())
}
