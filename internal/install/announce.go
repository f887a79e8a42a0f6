package install

import (
	"crypto/fips140"
	"fmt"
	"log/slog"
)

// introduce tells what the assets are about to be made for.
func (d *draft) introduce() {
	if d.state.Release.Image != "" {
		slog.Info(d.state.Release.sentence())
	}
	if d.config.FIPS && fips140.Enabled() {
		slog.Info(fmt.Sprintf("Keys are made in Go's FIPS 140 mode, by version %q of its cryptographic module.", fips140.Version()))
	}
	if d.config.FIPS && d.state.KeysMadeWithoutFIPS {
		slog.Warn("Some of this cluster's keys were made before fips was turned on, outside FIPS 140 mode. For new ones, use a new directory.")
	}
}

// announce tells what the commit did that the user did not ask for in so many words.
func (d *draft) announce() {
	if d.freshStart != "" {
		slog.Warn(fmt.Sprintf("This is a new cluster with new secrets, because %s. The last one's state, credentials and edited files are in %s.",
			d.freshStart, d.opts.path(d.plan.Archive())))
	}
	for _, notice := range d.plan.Notices() {
		slog.Warn(notice)
	}
	for _, change := range d.Changes {
		slog.Info(change)
	}
	switch file := d.state.reached().BootstrapPath(); {
	case d.abandoned != "":
		slog.Warn(fmt.Sprintf("Boot from %s now. Copies of %s are stale.", file, d.abandoned))
	case d.renewed > 0 && d.stale:
		slog.Warn("Renewed the certificates that were past half their life. Earlier copies of " + file + " are stale.")
	case d.stale && d.state.Progress.Live():
		slog.Warn("The assets have changed, but machines that have already booted keep what they booted with.")
	case d.stale:
		slog.Warn("Brought " + file + " up to date. Earlier copies of it are stale.")
	}
}
