# shellcheck shell=bash
# shellcheck disable=SC2034 # The programs that source this file use its variables.
# Where the node image is kept. A live boot's own repository is read-only.

if [[ -e /run/ostree-live ]]; then
	live=true repository=/var/nodeimage/repo checkout=/var/nodeimage/checkout
else
	live=false repository=/ostree/repo checkout=/ostree/repo/tmp/node-image
fi
