// Faults seeded into the bundled compiler, to show that the suite can see them. Each is the
// standard pipeline with one pass added or replaced.
#pragma once

#include <span>
#include <string_view>

#include "compiler/pipeline.h"

namespace litmus::compiler {

struct Mutant {
  std::string_view name;
  std::string_view description;
  std::string_view faulty_pass;  // what blame should name
  // Why neither the model nor the interpreter's rules can tell it apart; empty if one of them can.
  std::string_view equivalent_because;
  // It drops a word whose own effect is unknown from a barrier sequence. The interpreter honours
  // only whole sequences, so the kill shows no more than that some test needs the sequence.
  bool shortens_sequence = false;
  Pipeline pipeline = standard_pipeline();
};

std::span<const Mutant> mutants();

// Null if there is none of that name.
const Mutant* find_mutant(std::string_view name);

}  // namespace litmus::compiler
