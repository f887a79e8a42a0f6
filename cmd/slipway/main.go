// Slipway installs OpenShift and OKD clusters.
package main

import (
	"os"

	"slipway/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
