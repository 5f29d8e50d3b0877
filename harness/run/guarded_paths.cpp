// The shader must stay as the test wrote it, so it cannot log its path. Instead the model runs a
// copy that sets a marker register at each guarded access, which gives the outcomes that go with
// it. Only where the outcomes cannot tell does the device run that copy too.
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
    } else if (instruction.jumps()) {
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

bool any_is_marked(const Histogram& histogram, std::size_t marker) {
  return std::ranges::any_of(histogram,
                             [&](const auto& entry) { return entry.first[marker] != 0; });
}

enum class Reached : std::uint8_t { never, perhaps, surely };

// `allowed` is sorted, and its states are those of `seen` with the markers after them.
Reached how_reached(const std::vector<State>& allowed, std::size_t marker, const Histogram& seen) {
  const auto is_marked = [&](const State& state) { return state[marker] != 0; };
  Reached reached = Reached::never;
  for (const auto& entry : seen) {
    const auto prefix = [&](const State& state) {
      return State(state.begin(), state.begin() + std::ssize(entry.first));
    };
    const auto executions = std::ranges::equal_range(allowed, entry.first, {}, prefix);
    if (std::ranges::none_of(executions, is_marked)) continue;
    if (std::ranges::all_of(executions, is_marked)) return Reached::surely;
    reached = Reached::perhaps;
  }
  return reached;
}

}  // namespace

std::optional<std::string> access_never_run(const Prediction& prediction, const Histogram& seen,
                                            const Sampler& sample) {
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
  if (analysis.allowed_is_cut) throw LimitExceeded("the test has too many paths to tell which ran");

  std::optional<Histogram> logged;
  for (std::size_t marker = first_marker; marker < variables.size(); ++marker) {
    const auto is_marked = [&](const State& state) { return state[marker] != 0; };
    if (std::ranges::none_of(analysis.allowed, is_marked)) continue;
    const Reached reached = how_reached(analysis.allowed, marker, seen);
    if (reached == Reached::perhaps && !logged) logged = sample(marked, variables);
    if (reached == Reached::never ||
        (reached == Reached::perhaps && !any_is_marked(*logged, marker))) {
      return markers[marker - first_marker].access;
    }
  }
  return std::nullopt;
}

}  // namespace litmus::harness
