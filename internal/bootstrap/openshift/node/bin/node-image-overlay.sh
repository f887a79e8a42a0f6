#!/bin/bash
# Puts the node image in the place of the boot image, until the next boot.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/node-image.sh

overlay-node-image() {
	# The running kernel needs its own modules.
	mount --bind --read-only /usr/lib/modules "$checkout/usr/lib/modules"
	mount --rbind --read-only "$checkout/usr" /usr
	# A FIPS boot has read-only mounts among the crypto policies.
	rsync --archive --exclude=crypto-policies "$checkout/usr/etc/" /etc
	semodule --reload
	# An sshd from the boot image cannot start sessions with a newer image's programs.
	systemctl --no-block try-restart sshd.service
}

begin_service node-image-overlay
rm --force overlay-node-image.done # Mounts do not outlast a reboot.
stages overlay-node-image
