#include "compiler/mutants/mutants.h"

#include <utility>

#include "compiler/mutants/seeding.h"

namespace litmus::compiler {

std::span<const Mutant> mutants() {
  using namespace seeding;
  static const Mutants all = [] {
    Mutants joined;
    for (const auto list :
         {atomic_mutants, operation_mutants, barrier_mutants, availability_mutants, scope_mutants,
          optimisation_mutants, control_flow_mutants, pair_mutants, helper_mutants,
          barrier_word_mutants, machine_mutants}) {
      for (Mutant& mutant : list()) joined.push_back(std::move(mutant));
    }
    return joined;
  }();
  return all;
}

const Mutant* find_mutant(std::string_view name) {
  for (const Mutant& mutant : mutants()) {
    if (mutant.name == name) return &mutant;
  }
  return nullptr;
}

}  // namespace litmus::compiler
