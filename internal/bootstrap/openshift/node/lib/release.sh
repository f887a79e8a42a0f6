# shellcheck shell=bash
# shellcheck disable=SC2034 # The programs that source this file use its variables.
# What release-image.service has learnt about the release.

release=$(</opt/openshift/release-digest)
version=$(jq --raw-output .metadata.name /opt/openshift/image-references)
kubernetes_version=$(jq --raw-output '
	first(.spec.tags[].annotations["io.openshift.build.versions"] // empty
		| split(",")[] | select(startswith("kubernetes=")) | ltrimstr("kubernetes="))
' /opt/openshift/image-references)

# image maps the name of each of the release's images to its pull spec.
declare -A image
while read -r name pull_spec; do
	image[$name]=$pull_spec
done < <(jq --raw-output '.spec.tags[] | "\(.name) \(.from.name)"' /opt/openshift/image-references)
