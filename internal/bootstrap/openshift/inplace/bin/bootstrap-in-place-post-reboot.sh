#!/bin/bash
# Runs on the installed node, which starts with the bootstrap control plane.
# It helps the operators to take over, and then removes what bootstrap left.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/cluster.sh

export KUBECONFIG=/etc/kubernetes/bootstrap-secrets/kubeconfig

wait-for-api() {
	retry oc get --raw=/version
}

report-bootstrap-complete() {
	retry announce_completion
}

# Their holders ended with the live boot, and their successors would wait minutes for them to expire.
release-leases() {
	retry oc delete lease,configmap version --namespace=openshift-cluster-version --ignore-not-found
	retry oc delete lease,configmap cluster-policy-controller-lock --namespace=kube-system --ignore-not-found
}

cvo-overrides() {
	retry restore_overrides
}

admit-node() {
	until holds 'any(.items[]; is("Ready"))' nodes --selector=node-role.kubernetes.io/master; do
		approve_pending_csrs || true # The API restarts several times.
		sleep 10
	done
}

# The kubelet's drop-in for the node's address is written after the kubelet has started.
reconfigure-kubelet() {
	retry holds 'any(.items[]; is("Ready"))' pods --namespace=openshift-kube-apiserver-operator --selector=app=kube-apiserver-operator
	systemctl daemon-reload
	systemctl restart kubelet.service
}

replace-api-server() {
	while grep --quiet bootstrap-kube-apiserver /etc/kubernetes/manifests/kube-apiserver-pod.yaml; do
		sleep 10
	done
	systemctl restart kubelet.service
}

wait-for-cluster-version() {
	retry holds 'is("Available")' clusterversion.config.openshift.io version
}

begin_service bootkube
stages wait-for-api
stages report-bootstrap-complete release-leases
stages cvo-overrides
stages admit-node
stages reconfigure-kubelet
stages replace-api-server
stages wait-for-cluster-version

rm --recursive --force /etc/kubernetes/bootstrap-{configs,secrets} "$assets" /var/log/log-bundle-bootstrap.tar.gz /usr/local/lib/slipway "$0"
systemctl disable bootkube.service
