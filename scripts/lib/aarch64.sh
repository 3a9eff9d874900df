# shellcheck shell=bash
# The arm64 libraries for a cross build. They are unpacked under build/, apart from the machine's own packages.

readonly aarch64_root=$PWD/build/aarch64-root  # cmake/Aarch64.cmake looks there

need_aarch64_libraries() {
  need_packages aarch64
  local wanted apt=$aarch64_root/apt archive
  mapfile -t wanted < <(grep -E -- '-dev$' scripts/packages/build.txt)
  [[ $(cat "$aarch64_root/packages" 2>/dev/null) != "${wanted[*]}" ]] || return 0
  rm -rf "$aarch64_root"
  mkdir -p "$apt/lists/partial" "$apt/archives/partial"
  touch "$apt/status"
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt")
  apt-get "${options[@]}" update >&2 || true  # a source without arm64 does no harm
  apt-get "${options[@]}" install --download-only --no-install-recommends "${wanted[@]}" libstdc++6 >&2
  # The cross compiler brings its own C headers, which do not mix with those of another patch level.
  rm -f "$apt"/archives/{libc6-dev,linux-libc-dev}_*.deb
  for archive in "$apt"/archives/*.deb; do dpkg-deb --extract "$archive" "$aarch64_root"; done
  rm -rf "$apt"
  echo "${wanted[*]}" >"$aarch64_root/packages"
}
