#!/bin/bash
# Gives CRI-O the release's own pause image.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/release.sh

configure-crio() {
	mkdir --parents /etc/crio/crio.conf.d
	cat >/etc/crio/crio.conf.d/50-bootstrap-override.conf <<-TOML
		[crio.image]
		pause_image = "${image[pod]}"
		pause_command = "/usr/bin/pod"

		[crio.runtime]
		hooks_dir = ["/usr/share/containers/oci/hooks.d", "/etc/containers/oci/hooks.d"]
	TOML
}

begin_service crio-configure
stages configure-crio
