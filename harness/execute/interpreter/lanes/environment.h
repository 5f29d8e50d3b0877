// What every SIMD-group of a launch can read, and only the preamble can change; and the work done.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "compiler/agx/image.h"
#include "compiler/agx/instruction.h"
#include "harness/execute/interpreter/grid.h"
#include "harness/execute/interpreter/rules.h"
#include "litmus/finding.h"

namespace litmus::interpreter {

struct Environment {
  explicit Environment(const agx::Launch& launched);

  // Memory as it is before the dispatch. Nothing where it is not mapped.
  std::optional<std::uint32_t> initial_word(agx::Address address) const;
  std::optional<agx::Descriptor> descriptor_at(agx::Address address) const;

  const agx::Launch& launch;
  Grid grid;
  // A little longer than the file, so that a wide read of the last uniform stays inside.
  std::array<std::uint16_t, agx::uniform_halves + 4> uniforms{};
  std::map<unsigned, agx::Descriptor> texture_states;
  std::optional<Rule> broken;  // only ever by a random execution
  Work work;
};

// Fills the uniforms and texture states. Returns what is wrong with the preamble, if it is broken.
std::optional<Finding> run_preamble(Environment& environment);

}  // namespace litmus::interpreter
