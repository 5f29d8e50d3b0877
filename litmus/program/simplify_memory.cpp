#include "litmus/program/simplify_memory.h"

#include <optional>

namespace litmus::model {

void simplify_memory(Program& program) {
  struct Use {
    std::optional<std::pair<ThreadId, ReferenceId>> first;
    bool stays_in_memory = false;
    std::optional<RegisterId> held_in;
    LocationId moved_to{};
  };
  std::vector<Use> uses(program.memory.size());
  for (std::size_t thread = 0; thread < program.agents.size(); ++thread) {
    for (const Step& step : program.agents[thread].steps) {
      if (!step.accesses_memory()) continue;
      const std::pair user(static_cast<ThreadId>(thread), step.operation.reference);
      const bool is_plain = step.has_fixed_address() &&
                            step.operation.opcode != Opcode::read_modify_write &&
                            step.operation.sharing != Sharing::atomic;
      for (Use& use : std::span(uses).subspan(index(step.operation.location), step.extent)) {
        if (!use.first) use.first = user;
        if (!is_plain || use.first != user) use.stays_in_memory = true;
      }
    }
  }
  for (const Probe& probe : program.probes) {
    const auto* location = std::get_if<LocationId>(&probe);
    if (location != nullptr && !uses[index(*location)].first)
      uses[index(*location)].stays_in_memory = true;
  }

  std::vector<Value> memory;
  for (std::size_t location = 0; location < uses.size(); ++location) {
    Use& use = uses[location];
    use.moved_to = static_cast<LocationId>(memory.size());
    if (use.stays_in_memory) {
      memory.push_back(program.memory[location]);
    } else if (use.first) {
      std::vector<Value>& registers = program.agents[index(use.first->first)].registers;
      use.held_in = static_cast<RegisterId>(registers.size());
      registers.push_back(program.memory[location]);
    }
  }
  program.memory = std::move(memory);

  for (Agent& agent : program.agents) {
    for (Step& step : agent.steps) {
      if (!step.accesses_memory() || step.extent == 0) continue;
      const Use& use = uses[index(step.operation.location)];
      step.operation.location = use.moved_to;
      if (!use.held_in) continue;
      const bool reads = step.operation.reads();
      step = {.kind = Step::Kind::compute,
              .operands = {reads ? *use.held_in : step.operands[0]},
              .result = reads ? step.result : *use.held_in};
    }
  }
  for (Probe& probe : program.probes) {
    if (!std::holds_alternative<LocationId>(probe)) continue;
    const Use& use = uses[index(std::get<LocationId>(probe))];
    probe = use.held_in ? Probe(ThreadRegister{use.first->first, *use.held_in}) : use.moved_to;
  }
}

}  // namespace litmus::model
