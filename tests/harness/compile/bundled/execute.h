#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/execute/interpreter/explore.h"

namespace litmus::harness {

using Words = std::vector<std::uint32_t>;

// Binds each memory in turn, and watches every word of the first.
inline generators::Dispatch dispatch_of(Words spirv, std::vector<generators::Memory> memories) {
  generators::Dispatch dispatch{.spirv = std::move(spirv), .memories = std::move(memories)};
  for (std::uint32_t i = 0; i < dispatch.memories.size(); ++i) {
    dispatch.bindings.push_back({generators::MemoryId{i}, i});
  }
  for (std::uint32_t word = 0; word < dispatch.memories[0].words.size(); ++word) {
    dispatch.probes.push_back({generators::MemoryId{0}, word});
  }
  return dispatch;
}

inline std::vector<Words> outcomes_of(const Executable& compiled) {
  const interpreter::Exploration found = interpreter::explore(compiled.launch, compiled.probes);
  EXPECT_FALSE(found.fault) << found.fault->what;
  return found.outcomes;
}

inline Executable executable_of(const generators::Dispatch& dispatch) {
  return BundledCompiler().compile(dispatch, Stages::checkpoints).value().code.value();
}

inline std::vector<Words> outcomes_of(const generators::Dispatch& dispatch) {
  return outcomes_of(executable_of(dispatch));
}

}  // namespace litmus::harness
