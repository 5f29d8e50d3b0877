#!/bin/sh
# A broken tool for --through: deletes every control barrier, and nothing else.
# Usage: delete-control-barriers.sh IN.spv OUT.spv
set -eu

text=$(spirv-dis --raw-id "$1")
version=$(printf '%s\n' "$text" | sed -n 's/^; Version: //p')

printf '%s\n' "$text" | awk '$1 != "OpControlBarrier"' |
  spirv-as --target-env "spv$version" -o "$2" -
