#!/usr/bin/env bash
# clang-format, clang-tidy and shellcheck. Arguments limit clang-tidy to the CMake targets whose
# names match one of them.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -co --exclude-standard -z '*.cpp' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
git grep -lz --untracked -E '^#!.*\b(ba)?sh$' -- ':!*.md' ':!*.cpp' | xargs -0 shellcheck

# A static library links only what it may see, but a header alone would slip past the linker.
may_include() {
  if git grep -n --untracked '^#include "' -- "$1" | grep -Ev "#include \"($2)[/.]"; then
    echo "lint: $1 may include only from $2" >&2
    return 1
  fi
}
may_include litmus/ litmus
may_include generators/ 'generators|litmus'
may_include compiler/ compiler
may_include compiler/agx/ compiler/agx
may_include results/ 'results|litmus|page'
may_include harness/execute/interpreter/ 'harness/execute/interpreter|compiler/agx|litmus/(finding|half)'

# clang-tidy spends its time in the standard headers, so each target is read as one unit. That is
# why names private to a file must still be unique within their library.
cmake -S . -B build/lint -G Ninja -DBUILD_TESTING=ON \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
targets=$(IFS='|' && echo "${*:-.}")
sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' build/lint/compile_commands.json |
  grep -E "($targets)" | xargs -d '\n' -n 1 -P "${JOBS:-$(nproc)}" \
  clang-tidy-19 --quiet --config-file=.clang-tidy -p build/lint --extra-arg=-Wno-unknown-warning-option
