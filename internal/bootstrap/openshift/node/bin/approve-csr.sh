#!/bin/bash
# Lets the masters join, since the cluster's own approver can run only once they have.

. /usr/local/lib/slipway/service.sh
. /usr/local/lib/slipway/cluster.sh

export KUBECONFIG=$assets/auth/kubeconfig-loopback

approve-csrs() {
	until [[ -e .bootkube.done ]]; do
		approve_pending_csrs || true # The API comes late and leaves early.
		sleep 20
	done
}

begin_service approve-csr
stages approve-csrs
