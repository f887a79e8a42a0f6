# shellcheck shell=bash
# The commands that the stages of /usr/local/bin/bootkube.sh are made of.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/settings.sh
. /usr/local/lib/slipway/release.sh
. /usr/local/lib/slipway/cluster.sh

export KUBECONFIG=$assets/auth/kubeconfig

# pull IMAGE... takes four at a time: a live boot holds their downloads in memory.
pull() {
	printf '%s\n' "$@" | xargs --max-procs=4 --max-args=1 podman pull --quiet
}

# container [PODMAN OPTION]... IMAGE ARGUMENT... has the asset directory at /assets.
# It uses the host's network, since podman's own range could clash with the site's.
container() {
	podman run --quiet --rm --replace --name="$stage" --network=host --volume="$assets:/assets:z" "$@"
}

# render runs a container that writes to the directory named after its stage.
render() {
	rm --recursive --force "$stage"
	container "$@"
}

# render_on_host lets the container look at this machine, and discards what it changes there.
render_on_host() {
	local dir overlays=()
	for dir in /etc/{modprobe.d,sysconfig,kubernetes,sysctl.d,systemd,tuned} /run /sys /lib/modules /var/lib/kubelet /usr/lib/tuned; do
		if [[ -d $dir ]]; then
			overlays+=("--volume=$dir:$dir:O")
		fi
	done
	render "${overlays[@]}" "$@"
}

# copy FROM TO copies a file, or all that a directory holds.
copy() {
	if [[ -d $1 ]]; then
		mkdir --parents "$2" # Left to cp, it would get a render's odd mode.
	else
		mkdir --parents "$(dirname "$2")"
	fi
	cp --recursive --no-target-directory "$1" "$2"
}

copy_if_present() {
	if [[ -e $1 ]]; then
		copy "$@"
	fi
}

# Some platforms serve DNS or hold virtual addresses from static pods, in a directory named after the platform.
start_platform_pods() {
	local resources
	for resources in mco-bootstrap/*/static-pod-resources; do
		if [[ -d $resources ]]; then
			copy "$resources" /etc/kubernetes/static-pod-resources
			copy "$(dirname "$resources")/manifests" /etc/kubernetes/manifests
		fi
	done
}

# start_control_plane IMAGE ARGUMENT... returns when the bootstrap control plane has done its work and gone.
start_control_plane() {
	local pod
	# A run that was killed leaves its static pods, and the next would refuse to replace them.
	for pod in bootstrap-manifests/*; do
		rm --force "/etc/kubernetes/manifests/${pod##*/}"
	done
	container --volume=/etc/kubernetes:/etc/kubernetes:z "$@"
}

resolve() {
	getent hosts "$1" || fail "DNS has no address for $1."
}

probe_api() {
	curl --silent --show-error --fail --max-time 10 --output /dev/null \
		--cacert tls/kube-apiserver-complete-server-ca-bundle.crt "https://$1:6443/readyz" ||
		fail "No API server is ready at $1:6443; check the load balancer."
}
