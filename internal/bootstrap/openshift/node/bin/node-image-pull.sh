#!/bin/bash
# Fetches the release's node image, which has what boot images lack: the kubelet,
# CRI-O and oc. What this program mounts is private to its unit.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/release.sh
. /usr/local/lib/slipway/node-image.sh

# OKD's node image has the first name, and OpenShift's the second.
node_image=${image[stream-coreos]:-${image[rhel-coreos]}}

pull-node-image() {
	ostree container image pull --authfile=/root/.docker/config.json "$repository" "ostree-unverified-image:docker://$node_image"
}

check-out-node-image() {
	local ref
	# The boot image may have a container ref too. Ours ends in the digest that we pulled.
	ref=$(ostree refs --repo="$repository" | grep "^ostree/container/image/.*${node_image##*:}$" | tail --lines=1)
	# What Ignition and the first boot changed in /etc must survive the overlay.
	ostree admin config-diff | sed 's|^. *|/usr/etc/|' >"$scratch/changed"
	rm --recursive --force "$checkout"
	ostree checkout --repo="$repository" --skip-list="$scratch/changed" "$ref" "$checkout"
}

begin_service node-image-pull
if $live; then
	mkdir --parents "$repository"
	ostree init --mode=bare --repo="$repository"
	# config-diff reads the deployment's /etc, which is not the one that a live boot uses.
	mount --bind --read-only /etc /ostree/deploy/*/deploy/*/etc
else
	mount --options=remount,rw /sysroot
fi
persist pull-node-image
stages check-out-node-image
if $live; then
	rm --recursive --force "$repository" # It takes memory.
fi
