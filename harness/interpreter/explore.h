// The reference interpreter: every execution of a launch, under the rules in docs/interpreter.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/agx/launch.h"

namespace litmus::interpreter {

// No answer: an unknown instruction, or a search past its limit.
struct Undecided : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An interleaving, one line a step.
using Trace = std::vector<std::string>;

// The final value of each watched word.
using Outcome = std::vector<std::uint32_t>;

// Broken code: a divergent barrier, a deadlock, a spin that cannot end, a register read before its
// wait, a stray address.
struct Fault {
  std::string what;
  bool never_ends = false;  // a spin, which may be the program's own doing
  Trace trace;
};

struct Exploration {
  std::vector<Outcome> outcomes;  // sorted, each once
  std::optional<Fault> fault;
  std::uint64_t states = 0;
};

// Without reductions every interleaving is tried. That is there to check the reductions against.
enum class Reductions : std::uint8_t { off, on };

// A fault ends the search, so `outcomes` may then be incomplete, unless it is one that never ends.
Exploration explore(const agx::Launch& launch, std::span<const agx::Address> watched,
                    Reductions reductions = Reductions::on);

// The shortest interleaving that reaches an outcome which `explore` found.
Trace trace_to(const agx::Launch& launch, std::span<const agx::Address> watched,
               const Outcome& outcome);

}  // namespace litmus::interpreter
