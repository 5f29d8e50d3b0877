// The reference interpreter: every execution of a launch, under the rules in docs/interpreter.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/agx/launch.h"
#include "litmus/finding.h"

namespace litmus::interpreter {

// No answer, as for an unknown instruction.
struct Undecided : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// No answer within the limits of limits.h.
struct CutOff : Undecided {
  using Undecided::Undecided;
};

// The final value of each watched word.
using Outcome = std::vector<std::uint32_t>;

struct Exploration {
  std::vector<Outcome> outcomes;  // sorted, each once
  std::optional<Finding> fault;   // broken code, such as a deadlock or a stray address
  std::uint64_t states = 0;
};

enum class Reductions : std::uint8_t {
  off,            // every interleaving is tried; that is there to check the others against
  keeping_spins,  // only those under which a spin never ends exactly when it would without them
  on,             // all; a spin that then seems never to end is checked with `keeping_spins`
};

// A fault ends the search, so `outcomes` may then be incomplete, unless it is a hang.
Exploration explore(const agx::Launch& launch, std::span<const agx::Address> watched,
                    Reductions reductions = Reductions::on);

// The shortest interleaving that reaches an outcome which `explore` found.
Trace trace_to(const agx::Launch& launch, std::span<const agx::Address> watched,
               const Outcome& outcome);

}  // namespace litmus::interpreter
