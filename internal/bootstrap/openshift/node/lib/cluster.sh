# shellcheck shell=bash
# Requests to the cluster that KUBECONFIG names. Each is safe to repeat.

# holds FILTER ARGUMENT... says whether a jq filter is true of what `oc get ARGUMENT...` finds.
holds() {
	local found
	found=$(oc get "${@:2}" --output=json) &&
		jq --exit-status "def is(\$type): any(.status.conditions[]?; .type == \$type and .status == \"True\"); $1" <<<"$found" >/dev/null
}

approve_pending_csrs() {
	oc get certificatesigningrequests --output=json |
		jq --raw-output '.items[] | select(.status.conditions | length == 0) | .metadata.name' |
		xargs --no-run-if-empty oc adm certificate approve
}

# The overrides kept the cluster-version operator away from the installer's manifests.
restore_overrides() {
	oc patch clusterversion.config.openshift.io version --type=merge --patch-file=/opt/openshift/original_cvo_overrides.patch
}

# The installer waits for this ConfigMap, and so does the etcd operator before it removes the bootstrap member.
announce_completion() {
	oc get configmap bootstrap --namespace=kube-system 2>/dev/null ||
		oc create configmap bootstrap --namespace=kube-system --from-literal=status=complete
}
