#!/bin/sh
# A tool for --through: turns a module into GLSL with SPIRV-Cross, and compiles that with glslang.
# Usage: round-trip-glsl.sh IN.spv OUT.spv
set -eu

stage=$(spirv-dis "$1" | awk '$1 == "OpEntryPoint" {
  print $2 == "Fragment" ? "frag" : $2 == "Vertex" ? "vert" : "comp" }')
glsl=$(spirv-cross --vulkan-semantics --version 460 "$1")
printf '%s\n' "$glsl" | glslangValidator --quiet --stdin -S "$stage" --target-env vulkan1.2 -o "$2"
