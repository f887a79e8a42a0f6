#!/bin/bash
# Runs a kubelet that knows no API server, only static pods.

set -euo pipefail
. /usr/local/lib/slipway/settings.sh
. /usr/local/lib/slipway/release.sh

pods=/etc/kubernetes/manifests
volume_plugins=/etc/kubernetes/kubelet-plugins/volume/exec
mkdir --parents "$pods" "$volume_plugins"

flags=(
	--anonymous-auth=false
	--cgroup-driver=systemd
	--cluster-domain=cluster.local
	--container-runtime-endpoint=/var/run/crio/crio.sock
	--minimum-container-ttl-duration=6m0s
	--pod-manifest-path="$pods"
	--runtime-request-timeout=10m
	--serialize-image-pulls=false
	--v=2
	--volume-plugin-dir="$volume_plugins"
)
if [[ -n $node_ip ]]; then
	flags+=(--node-ip="$node_ip" --address="$node_ip")
elif $ipv6_primary; then
	flags+=(--node-ip=::)
fi
if $kubelet_takes_pause_image; then
	flags+=(--pod-infra-container-image="${image[pod]}")
fi
exec kubelet "${flags[@]}"
