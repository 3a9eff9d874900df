# shellcheck shell=bash
# Sourced by the scripts: moves to the project's root, and installs and builds what they need.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# need_packages LIST...: installs whatever is missing of the Debian packages in scripts/packages/LIST.txt.
need_packages() {
  local list package missing=() sudo=()
  for list in "$@"; do
    while read -r package; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done <"scripts/packages/$list.txt"
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then sudo=(sudo); fi
  if ! command -v apt-get >/dev/null || ! "${sudo[@]}" true 2>/dev/null; then
    echo "These Debian packages are missing. Install them as root, then run this again:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    exit 2
  fi
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# build PRESET [TARGET...]: configures and builds; everything, if no target is named.
build() {
  local preset=$1
  shift
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build --preset "$preset" --parallel "$(nproc)" ${1:+--target "$@"} >&2
}
