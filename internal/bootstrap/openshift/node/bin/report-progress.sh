#!/bin/bash
# Tells the cluster, and through it the installer, when this machine is no longer needed.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/cluster.sh

export KUBECONFIG=$assets/auth/kubeconfig

wait-for-bootstrap-complete() {
	retry test -e .bootkube.done
}

# With one API server, a highly available cluster would lose its API at that server's next restart.
api_can_do_without_us() {
	holds '.status.controlPlaneTopology | . != null and . != "HighlyAvailable"' infrastructure.config.openshift.io cluster ||
		holds '[.status.nodeStatuses[]? | select(.currentRevision > 0)] | length >= 2' kubeapiserver.operator.openshift.io cluster
}

wait-for-api-servers() {
	retry api_can_do_without_us
}

report-bootstrap-complete() {
	retry announce_completion
}

begin_service progress
stages wait-for-bootstrap-complete
stages wait-for-api-servers
stages report-bootstrap-complete
