// Which of a test's names goes with each word of a dispatch, for telling its story afterwards.
// It is kept apart from the dispatch, which must hold nothing of the test.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/emit.h"

namespace litmus::generators {

struct NamedWord {
  std::string name;                // "x", or "result P1:r0"
  std::optional<MemoryId> memory;  // none in workgroup memory
  std::uint32_t word = 0;
  std::vector<ThreadId> readers;
  std::vector<ThreadId> writers;
};

// Of what emit_dispatch() makes, in any order of the roles. Workgroup memory is left out if it is
// several arrays, since the compiler chooses where each goes.
Result<std::vector<NamedWord>> legend_of(const Test& runnable, std::span<const Variable> observed);

}  // namespace litmus::generators
