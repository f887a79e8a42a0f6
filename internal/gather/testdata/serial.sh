#!/bin/bash
# The benchmark's baseline: Slipway's sources, collected in openshift-install's manner. Each host writes
# them to its disk one by one; the bootstrap host visits the masters in turn, with scp, ssh and scp again.
#
#     serial.sh master           collects into ~/out
#     serial.sh bootstrap HOST…  collects, visits the masters, and leaves ~/bundle.tar.gz
set -euo pipefail

# collect DIR PODMAN_DIR UNIT…
collect() {
	local dir=$1 pods=$2 unit id name
	shift 2
	mkdir -p "$dir"/{journals,network,containers,rpm-ostree} "$pods"
	systemctl list-units >out/failed-units.txt
	for unit; do journalctl "--unit=$unit" >"$dir/journals/$unit.log"; done
	journalctl | gzip >"$dir/journals/journal.log.gz"
	ip address >"$dir/network/ip-addr.txt"
	ip route show table all >"$dir/network/ip-route.txt"
	uname -n >"$dir/network/hostname.txt"
	ss -anp >"$dir/network/netstat.txt"
	cp /etc/resolv.conf "$dir/network"
	date >"$dir/date.txt"
	df / >"$dir/df.txt"
	crictl ps | jq -r '.containers[] | "\(.id) \(.metadata.name)"' | while read -r id name; do
		crictl logs "$id" &>"$dir/containers/$name-$id.log"
		crictl inspect "$id" >"$dir/containers/$name-$id.inspect"
	done
	podman ps | while read -r id name; do
		podman logs "$id" &>"$pods/$name-$id.log"
		podman inspect "$id" >"$pods/$name-$id.inspect"
	done
	rpm-ostree status >"$dir/rpm-ostree/status"
	rpm-ostree ex history >"$dir/rpm-ostree/history"
}

rm -rf out
if [[ $1 == master ]]; then
	collect out out/containers crio kubelet machine-config-daemon-{firstboot,pull} {nodeip,ovs}-configuration openshift-azure-routes sssd
	exit
fi
collect out/bootstrap out/bootstrap/pods release-image{,-download} node-image-{pull,overlay} crio{,-configure} kubelet bootkube approve-csr progress sssd
mkdir out/control-plane
for master in "${@:2}"; do
	scp -qF ssh_config serial.sh "$master:"
	ssh -F ssh_config "$master" bash serial.sh master
	scp -qrF ssh_config "$master:out" "out/control-plane/$master"
done
tar -czf bundle.tar.gz -C out .
