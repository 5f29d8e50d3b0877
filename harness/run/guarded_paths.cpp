// The shader must stay as the test wrote it, so it cannot log its path. Instead the model runs a
// copy that sets a marker register at each guarded access, which gives the outcomes that go with
// it.
#include "harness/run/guarded_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "litmus/format/format.h"

namespace litmus::harness {
namespace {

RegisterId first_free_register(const Thread& thread) {
  std::size_t highest = 0;
  const auto note = [&](const Operand& operand) {
    if (const auto* id = std::get_if<RegisterId>(&operand)) highest = std::max(highest, index(*id));
  };
  for (const auto& [id, value] : thread.initial_registers) note(id);
  for (const Instruction& instruction : thread.instructions) {
    for (const Operand& operand :
         {Operand(instruction.result), instruction.value, instruction.second})
      note(operand);
  }
  return static_cast<RegisterId>(highest + 1);
}

struct Marker {
  Variable variable;
  std::string access;
};

// An access is guarded when some branch or jump before it leads past it.
void mark_guarded_accesses(Test& test, ThreadId id, std::vector<Marker>& markers) {
  Thread& thread = test.threads[index(id)];
  std::size_t next_register = index(first_free_register(thread));
  std::set<LabelId> passed;
  std::set<LabelId> ahead;
  std::vector<Instruction> marked;
  for (const Instruction& instruction : thread.instructions) {
    marked.push_back(instruction);
    if (instruction.opcode == Opcode::label) {
      passed.insert(instruction.label);
      ahead.erase(instruction.label);
    } else if (instruction.opcode == Opcode::branch || instruction.opcode == Opcode::jump) {
      if (!passed.contains(instruction.label)) ahead.insert(instruction.label);
    } else if (instruction.accesses_memory() && !ahead.empty()) {
      const auto marker = static_cast<RegisterId>(next_register++);
      marked.push_back(
          {.opcode = Opcode::compute, .result = marker, .op = Operator::add, .value = Value{1}});
      markers.push_back(
          {ThreadRegister{id, marker},
           fmt::format("P{}: {}", thread.number, write_instruction(test, instruction))});
    }
  }
  thread.instructions = std::move(marked);
}

}  // namespace

std::optional<std::string> access_never_run(const Prediction& prediction,
                                            const Observation& observation) {
  Test marked = without_filter(prediction.runnable());
  std::vector<Marker> markers;
  for (std::size_t thread = 0; thread < marked.threads.size(); ++thread) {
    mark_guarded_accesses(marked, static_cast<ThreadId>(thread), markers);
  }
  if (markers.empty()) return std::nullopt;

  std::vector<Variable> variables = prediction.observed();
  const std::size_t first_marker = variables.size();
  for (const Marker& marker : markers) variables.push_back(marker.variable);
  const Analysis analysis = analyse(marked, variables, prediction.options());
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const bool may_have_run = std::ranges::any_of(analysis.allowed, [&](const State& state) {
      return state[first_marker + i] != 0 &&
             observation.histogram.contains(State(state.begin(), state.begin() + first_marker));
    });
    if (!may_have_run) return markers[i].access;
  }
  return std::nullopt;
}

}  // namespace litmus::harness
