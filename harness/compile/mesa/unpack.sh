#!/usr/bin/env bash
# Unpacks Debian's build of Mesa (Honeykrisp, its no-op DRM shim and lavapipe) into the user's cache
# folder, where `litmus run --compiler mesa` finds it. Nothing is installed, and root is not needed.
# To fetch a newer Mesa, delete the folder and run this again. An argument names a Debian mirror.
set -euo pipefail

suite=trixie
cache=$HOME/.cache
[[ ${XDG_CACHE_HOME:-} == /* ]] && cache=$XDG_CACHE_HOME
root=$cache/litmus/mesa

has_driver() {
  local found=("$1"/usr/lib/*/libvulkan_asahi.so "$1"/usr/lib/*/libasahi_noop_drm_shim.so)
  [[ -f ${found[0]} && -f ${found[1]} ]]
}

# The root's glibc must serve litmus too. Where this system's is the newer, it serves both instead.
prefer_newer_glibc() {
  local loader theirs ours
  loader=$(echo "$1"/usr/lib/*/ld-linux*)
  theirs=$("$loader" --version | sed -n '1s/.*version \([0-9]*\.[0-9]*\).*/\1/p')
  ours=$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)
  if printf '%s\n' "$theirs" "$ours" | sort --check=quiet --version-sort; then
    rm -f "$loader" "${loader%/*}"/lib{c,m,mvec,dl,rt,pthread,resolv,stdc++,gcc_s}.so.*
  fi
}

mkdir -p "${root%/*}"
exec 9>"$root.lock"
flock 9

if has_driver "$root"; then
  echo "Mesa is already unpacked in $root"
  exit
fi
if ! command -v mmdebstrap >/dev/null; then
  echo "Unpacking Mesa needs mmdebstrap: apt install mmdebstrap debian-archive-keyring" >&2
  exit 1
fi

# It appears under its own name only when it is whole.
partial=$root.partial
rm -rf "$partial"
trap 'rm -rf "$partial"' EXIT

echo "Unpacking Mesa from Debian $suite-backports into $root (about 310 MB)"
# Extracting runs no package's scripts, so it needs no chroot and no privilege.
mode=chrootless
((EUID == 0)) && mode=root
mmdebstrap --quiet --variant=extract --mode=$mode --format=directory \
  --setup-hook="sed -n '1s/ $suite / $suite-backports /p' \"\$1/etc/apt/sources.list\" \
    > \"\$1/etc/apt/sources.list.d/backports.list\"" \
  --include="mesa-vulkan-drivers/$suite-backports,mesa-drm-shim/$suite-backports,libvulkan1" \
  "$suite" "$partial" "$@"

if ! has_driver "$partial"; then
  echo "Debian's Mesa for this architecture has no Honeykrisp driver or no DRM shim for it" >&2
  exit 1
fi
prefer_newer_glibc "$partial"
rm -rf "$root"
mv "$partial" "$root"
