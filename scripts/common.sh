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

# need_sshd puts OpenSSH's server on PATH. Installing its package would also start it, so that is only unpacked.
need_sshd() {
  PATH=$PATH:/usr/sbin
  command -v sshd >/dev/null && return
  need_debian libwrap0
  need_once usr/sbin unpack_debian openssh-server
}

# need_conda, need_npm and need_pip install packages at stated versions, once, and put their programs on PATH.
need_conda() { need_once bin install_conda "$@"; }
need_npm() { need_once node_modules/.bin install_npm "$@"; }
need_pip() { need_once bin install_pip "$@"; }

install_conda() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }

install_npm() {
  command -v npm >/dev/null || need_debian npm
  npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$@"
}

install_pip() {
  need_debian python3-venv
  /usr/bin/python3 -m venv "$1"
  "$1/bin/pip" install --quiet "${@:2}"
}

unpack_debian() {
  mkdir -p "$1"
  as_root apt-get update -qq
  (cd "$1" && apt-get download -qq "$2" && dpkg-deb --extract ./*.deb .)
}

# need_once runs "INSTALL PREFIX PACKAGE..." unless it has before, and puts PREFIX/BIN on PATH.
need_once() {
  local bin=$1 install=$2 prefix
  shift 2
  prefix=$tools/$(cksum <<<"$*" | cut -d' ' -f1)
  if [[ ! -e $prefix/complete ]]; then
    rm -rf "$prefix"
    "$install" "$prefix" "$@"
    touch "$prefix/complete"
  fi
  PATH=$prefix/$bin:$PATH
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
