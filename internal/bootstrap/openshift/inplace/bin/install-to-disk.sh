#!/bin/bash
# Installs the master that bootkube has prepared, and reboots into it.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/settings.sh

wait-for-bootkube() {
	retry test -e .bootkube.done
}

write-disk() {
	coreos-installer install --copy-network --ignition-file="$assets/master.ign" -- "$installation_disk"
}

schedule-reboot() {
	shutdown --reboot +1 'The master is on disk; rebooting into it.'
}

begin_service install-to-disk
stages wait-for-bootkube
stages write-disk
stages schedule-reboot
