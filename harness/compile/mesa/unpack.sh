#!/usr/bin/env bash
# Unpacks Debian's build of Mesa (the Vulkan drivers, Rusticl and the no-op DRM shims) into the
# user's cache folder, where litmus finds it. Nothing is installed, and root is not needed.
# To fetch a newer Mesa, delete the folder and run this again. An argument names a Debian mirror.
set -euo pipefail

suite=trixie
cache=$HOME/.cache
[[ ${XDG_CACHE_HOME:-} == /* ]] && cache=$XDG_CACHE_HOME
root=$cache/litmus/mesa
packages=$(printf "%s/$suite-backports," mesa-{vulkan-drivers,drm-shim,opencl-icd,libgallium})libvulkan1

# A folder that was unpacked from other packages, as by an earlier release, is replaced.
is_current() {
  has_driver "$root" && [[ -f $root/packages && $(<"$root/packages") == "$packages" ]]
}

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

if is_current; then
  echo "Mesa is already unpacked in $root"
  exit
fi
if ! command -v mmdebstrap >/dev/null; then
  echo "Unpacking Mesa needs mmdebstrap: apt install mmdebstrap debian-archive-keyring" >&2
  exit 1
fi

# It appears under its own name only when it is whole.
partial=$root.partial
replaced=$root.replaced
rm -rf "$partial" "$replaced"
trap 'rm -rf "$partial" "$replaced"' EXIT

echo "Unpacking Mesa from Debian $suite-backports into $root (about 490 MB)"
# Extracting runs no package's scripts, so it needs no chroot and no privilege.
mode=chrootless
((EUID == 0)) && mode=root
mmdebstrap --quiet --variant=extract --mode=$mode --format=directory \
  --setup-hook="sed -n '1s/ $suite / $suite-backports /p' \"\$1/etc/apt/sources.list\" \
    > \"\$1/etc/apt/sources.list.d/backports.list\"" \
  --include="$packages" "$suite" "$partial" "$@"

if ! has_driver "$partial"; then
  echo "Debian's Mesa for this architecture has no Honeykrisp driver or no DRM shim for it" >&2
  exit 1
fi
prefer_newer_glibc "$partial"
rm -f "$partial"/usr/lib/clc/*.bc # Rusticl reads only libclc's SPIR-V
echo "$packages" >"$partial/packages"

# The old folder serves until the new one is whole.
[[ -e $root ]] && mv "$root" "$replaced"
mv "$partial" "$root"
