#include "compiler/mutants/seeding.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace litmus::compiler::seeding {
namespace {

std::vector<IrPass>::iterator find_pass(Mutant& mutant, std::string_view name) {
  std::vector<IrPass>& passes = mutant.pipeline.ir;
  const auto found = std::find_if(passes.begin(), passes.end(),
                                  [&](const IrPass& pass) { return pass.name == name; });
  if (found == passes.end()) throw std::logic_error("a mutant names a pass that does not exist");
  return found;
}

IrPass as_pass(std::string_view name, IrFault fault) {
  return {name, [fault = std::move(fault)](Shader& shader) {
            const Shader before = shader;
            fault(shader);
            return shader != before;
          }};
}

}  // namespace

Mutant after(std::string_view pass, Label label, IrFault fault) {
  Mutant mutant{label.name, label.description, label.name};
  mutant.pipeline.ir.insert(find_pass(mutant, pass) + 1, as_pass(label.name, std::move(fault)));
  return mutant;
}

Mutant instead_of(std::string_view pass, Label label, IrFault fault) {
  Mutant mutant{label.name, label.description, pass};
  *find_pass(mutant, pass) = as_pass(pass, std::move(fault));
  return mutant;
}

Mutant after_selection(Label label, MachineFault fault) {
  Mutant mutant{label.name, label.description, label.name};
  mutant.pipeline.machine.insert(mutant.pipeline.machine.begin(), {label.name, std::move(fault)});
  return mutant;
}

Mutant after_waits(Label label, MachineFault fault) {
  Mutant mutant{label.name, label.description, label.name};
  mutant.pipeline.machine.push_back({label.name, std::move(fault)});
  return mutant;
}

Mutant equivalent(Mutant mutant, std::string_view reason) {
  mutant.equivalent_because = reason;
  return mutant;
}

IrFault on_each(std::function<void(const Shader&, Instruction&)> edit) {
  return [edit = std::move(edit)](Shader& shader) {
    for_each_instruction(shader.entry(), [&](Instruction& in) { edit(shader, in); });
  };
}

IrFault erasing(std::function<bool(const Shader&, const Instruction&)> unwanted) {
  return [unwanted = std::move(unwanted)](Shader& shader) {
    for (Block& block : shader.entry().blocks) {
      std::erase_if(block.instructions,
                    [&](const Instruction& in) { return unwanted(shader, in); });
    }
  };
}

}  // namespace litmus::compiler::seeding
