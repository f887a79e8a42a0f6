# shellcheck shell=bash
# The commands with which bootkube packs its control plane into the master's Ignition config.

# stop_etcd leaves etcd's data at rest, so that it can be copied.
stop_etcd() {
	rm --force /etc/kubernetes/manifests/etcd-member-pod.yaml
	retry etcd_has_exited
}

etcd_has_exited() {
	local running
	running=$(crictl ps --quiet --state=running --name='^etcd$') && [[ -z $running ]]
}

fetch_master_config() {
	umask 077
	retry curl --silent --show-error --fail --noproxy localhost --output original-master.ign \
		--header 'Accept: application/vnd.coreos.ignition+json;version=3.2.0' http://localhost:22624/config/master
}

# bundle_logs keeps what the reboot would lose, laid out as in any log bundle.
bundle_logs() {
	local unit logs=$scratch/log-bundle-bootstrap/bootstrap
	copy "$records" "$logs/services"
	mkdir --parents "$logs/journals"
	for unit in release-image node-image-pull node-image-overlay crio-configure crio kubelet bootkube approve-csr; do
		journalctl --boot --no-pager --output=short --unit="$unit" >"$logs/journals/$unit.log"
	done
	tar --create --gzip --file=log-bundle-bootstrap.tar.gz --directory="$scratch" log-bundle-bootstrap
}

# pack_master IMAGE ARGUMENT... shows the container the files that master.bu names.
pack_master() {
	install --mode=600 /dev/null master.ign
	container --privileged \
		--volume=/var/lib/etcd:/assets/etcd-data:ro \
		--volume=/etc/kubernetes:/assets/kubernetes:ro \
		--volume=/usr/local:/assets/usr-local:ro \
		"$@"
}
