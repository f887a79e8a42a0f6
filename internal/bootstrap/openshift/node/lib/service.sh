# shellcheck shell=bash
# Runs a service as a series of stages. A stage is a function that needs to
# succeed only once: a service that is restarted goes on from where it failed.
# Each start and end is recorded in /var/log/openshift/<service>.json.
#
# Bash ignores `set -e` in everything that a condition calls, so never put
# stages, attempt or persist after `if`, `until`, `!`, or before `&&` or `||`.

set -Eeuo pipefail
shopt -s inherit_errexit

readonly assets=/opt/openshift records=/var/log/openshift

# begin_service NAME comes before any stage. Stages run in the asset directory.
begin_service() {
	service=$1
	failed_stage=
	scratch=$(mktemp --directory)
	mkdir --parents "$records"
	cd "$assets"
	record 'service start'
	trap 'end_service $?' EXIT
	trap 'exit 143' TERM
}

end_service() {
	record_end 'service end' "$1" '' "$failed_stage"
	rm --recursive --force "$scratch"
}

# stages NAME... runs stages side by side, and ends the service if any fails.
stages() {
	attempt "$@"
	[[ -z $failed_stage ]]
}

# persist NAME repeats a stage until it succeeds. It is for services that others
# wait for, since systemd fails those at the first failure, restart or not.
persist() {
	attempt "$1"
	while [[ -n $failed_stage ]]; do
		sleep 10
		attempt "$1"
	done
}

# attempt NAME... runs stages side by side, and goes on whatever their results.
attempt() {
	local name
	local -A job
	for name; do
		run_stage "$name" &
		job[$name]=$!
	done
	failed_stage=
	for name; do
		wait "${job[$name]}" || failed_stage=$name
	done
}

run_stage() {
	local stage=$1 status
	[[ ! -e $stage.done ]] || return 0
	echo "$stage: starting"
	record 'stage start' --arg stage "$stage"

	set +e
	(
		set -e
		trap 'echo "$LINENO ${FUNCNAME[0]} ${BASH_SOURCE[0]}" >"$scratch/$stage.line"' ERR
		"$stage"
	) 2>&1 | tee "$scratch/$stage.log" | sed --unbuffered "s/^/$stage: /"
	status=${PIPESTATUS[0]}
	set -e

	record_end 'stage end' "$status" "$stage" "$stage"
	if ((status != 0)); then
		echo "$stage: failed with status $status"
		return "$status"
	fi
	touch "$stage.done"
	echo "$stage: done"
}

# record_end PHASE STATUS STAGE CULPRIT quotes, for a failure, the last words of the stage CULPRIT.
record_end() {
	local phase=$1 status=$2 stage=$3 culprit=$4
	if ((status == 0)); then
		record "$phase" --arg stage "$stage" --arg result success
	else
		record "$phase" --arg stage "$stage" --arg result failure \
			--arg errorLine "$(cat "$scratch/$culprit.line" 2>/dev/null)" \
			--arg errorMessage "$(tail --lines=3 "$scratch/$culprit.log" 2>/dev/null | cut --characters=-2000)"
	fi
}

# record PHASE [--arg FIELD VALUE]... appends an entry. A reader never sees half a file.
record() {
	local file=$records/$service.json
	{
		flock 9
		[[ -s $file ]] || echo '[]' >"$file"
		jq --arg phase "$@" \
			'. + [{timestamp: now | todate} + $ARGS.named | with_entries(select(.value != ""))]' \
			"$file" >"$file.new"
		mv "$file.new" "$file"
	} 9<"$records"
}

# retry COMMAND... returns once the command has succeeded.
retry() {
	until "$@"; do
		sleep 5
	done
}

fail() {
	echo "$*" >&2
	return 1
}
