# shellcheck shell=bash
# Shared by the scripts beside this file, which run from the repository's root.

export CGO_ENABLED=0
tools=${XDG_CACHE_HOME:-$HOME/.cache}/slipway-tools

# as_root runs a command as root, with our PATH and our way to the network.
as_root() {
  local kept=http_proxy,https_proxy,no_proxy,HTTP_PROXY,HTTPS_PROXY,NO_PROXY,GOPROXY,SLIPWAY_HOME,CI
  if ((EUID == 0)); then "$@"; else sudo "--preserve-env=$kept" env "PATH=$PATH:/usr/sbin" "$@"; fi
}

# need_debian installs the Debian packages that are missing.
need_debian() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-remove --no-install-recommends "${missing[@]}"
}

# need_local_clusters installs what "slipway create cluster" needs on the platform local.
need_local_clusters() {
  # Docker's packages bring a runc of their own, which Debian's would displace.
  PATH=$PATH:/usr/sbin command -v runc >/dev/null || need_debian runc
  need_debian mmdebstrap debian-archive-keyring ca-certificates
}

# need_conda installs NAME=VERSION packages from conda-forge, once, and puts their programs on PATH.
need_conda() {
  local prefix
  prefix=$tools/$(cksum <<<"$*" | cut -d' ' -f1)
  if [[ ! -e $prefix/complete ]]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
}

# need_go_tool puts NAME at VERSION on PATH: conda-forge's build where that can be had, or else one of PACKAGE.
need_go_tool() {
  local name=$1 version=$2 package=$3
  if command -v micromamba >/dev/null; then
    need_conda "$name=$version"
  else
    GOBIN=$tools/bin go install "$package@v$version"
    PATH=$tools/bin:$PATH
  fi
}
