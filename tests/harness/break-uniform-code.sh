#!/bin/sh
# A broken tool for --through: applies one of the faults in break-uniform-code.awk.
# Usage: break-uniform-code.sh FAULT IN.spv OUT.spv
set -eu

spirv-dis "$2" | awk -v fault="$1" -f "${0%.sh}.awk" | spirv-as --target-env spv1.5 -o "$3" -
