// The ways to put a fault into the pipeline, and the lists of mutants.
#pragma once

#include <functional>
#include <vector>

#include "compiler/mutants/mutants.h"

namespace litmus::compiler::seeding {

using Mutants = std::vector<Mutant>;
using IrFault = std::function<void(Shader&)>;
using MachineFault = std::function<void(MachineShader&)>;

struct Label {
  std::string_view name;
  std::string_view description;
};

// An added pass has the mutant's name, and a replacement keeps the name of what it replaces.
Mutant after(std::string_view pass, Label label, IrFault fault);
Mutant instead_of(std::string_view pass, Label label, IrFault fault);
Mutant after_selection(Label label, MachineFault fault);
Mutant after_waits(Label label, MachineFault fault);

Mutant equivalent(Mutant mutant, std::string_view reason);

IrFault on_each(std::function<void(const Shader&, Instruction&)> edit);
IrFault erasing(std::function<bool(const Shader&, const Instruction&)> unwanted);

Mutants atomic_mutants();
Mutants operation_mutants();
Mutants barrier_mutants();
Mutants availability_mutants();
Mutants scope_mutants();
Mutants optimisation_mutants();
Mutants control_flow_mutants();
Mutants pair_mutants();
Mutants helper_mutants();
Mutants barrier_word_mutants();
Mutants machine_mutants();

}  // namespace litmus::compiler::seeding
