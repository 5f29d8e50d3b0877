#!/bin/sh
# A broken tool for --through: makes every atomic relaxed and deletes every barrier.
# Usage: relax-everything.sh IN.spv OUT.spv
set -eu

# The first pass finds a 32-bit integer type, of which the second declares a zero for the semantics.
text=$(spirv-dis --raw-id "$1")
integer=$(printf '%s\n' "$text" | awk '$3 == "OpTypeInt" && $4 == 32 { print $1; exit }')
version=$(printf '%s\n' "$text" | sed -n 's/^; Version: //p')

printf '%s\n' "$text" | awk -v integer="$integer" '
  $1 == "OpMemoryBarrier" || $1 == "OpControlBarrier" { next }
  $1 == "OpAtomicStore" { $4 = "%relaxed" }
  $3 ~ /^OpAtomic/ { $7 = "%relaxed" }
  $3 ~ /^OpAtomicCompareExchange/ { $8 = "%relaxed" }
  { print }
  $1 == integer { print "%relaxed = OpConstant " integer " 0" }
' | spirv-as --target-env "spv$version" -o "$2" -
