#!/usr/bin/env bash
# clang-format, clang-tidy and shellcheck. Arguments limit clang-tidy to the CMake targets whose
# names match one of them.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -co --exclude-standard -z '*.cpp' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
git grep -lz --untracked -E '^#!.*\b(ba)?sh$' -- ':!*.md' ':!*.cpp' | xargs -0 shellcheck

# clang-tidy spends its time in the standard headers, so each target is read as one unit. That is
# why names private to a file must still be unique within their library.
cmake -S . -B build/lint -G Ninja -DBUILD_TESTING=ON \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
targets=$(IFS='|' && echo "${*:-.}")
sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' build/lint/compile_commands.json |
  grep -E "($targets)" | xargs -d '\n' -n 1 -P "${JOBS:-$(nproc)}" \
  clang-tidy-19 --quiet --config-file=.clang-tidy -p build/lint --extra-arg=-Wno-unknown-warning-option
