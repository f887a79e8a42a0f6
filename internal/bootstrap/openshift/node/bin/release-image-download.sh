#!/bin/bash
# Pulls the release image, and saves what other services need to know about it.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/settings.sh

pull-release-image() {
	podman image exists "$release_image" || podman pull --quiet "$release_image"
}

image-metadata-arches-match() {
	local built_for machine
	built_for=$(podman image inspect "$release_image" | jq --raw-output '.[0].Architecture')
	machine=$(uname --machine | sed 's/x86_64/amd64/; s/aarch64/arm64/')
	[[ $built_for == "$machine" ]] || fail "The release is for $built_for, but this machine is $machine."
}

read-release() {
	# A multi-architecture release has two digests here; the image's own is the one that names the release.
	podman image inspect "$release_image" |
		jq --raw-output --arg given "$release_image" \
			'.[0] | .Digest as $own | first(.RepoDigests[] | select(endswith($own))) // $given' >release-digest
	podman run --quiet --rm --network=none --entrypoint=cat "$release_image" /release-manifests/image-references >image-references
}

begin_service release-image
persist pull-release-image
stages image-metadata-arches-match
persist read-release
