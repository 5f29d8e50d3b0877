#include "harness/plan/guarded_paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "litmus/control_flow.h"
#include "litmus/format/format.h"

namespace litmus::harness {
namespace {

// An access is guarded when some branch or jump before it leads past it. A shader never takes a
// free branch, so what only one leads to is no part of it.
std::vector<bool> guarded_positions(std::vector<Instruction> code) {
  for (Instruction& each : code) {
    if (each.is_free_choice) each = {.opcode = Opcode::compute};
  }
  const ControlFlow flow(code);
  std::vector<bool> is_guarded = flow.skippable();
  const std::vector<bool> is_reached = flow.reachable_from(0);
  for (std::size_t at = 0; at < code.size(); ++at)
    is_guarded[at] = is_guarded[at] && is_reached[at];
  return is_guarded;
}

void mark_guarded_accesses(GuardedPaths& paths, ThreadId id) {
  Test& test = paths.marked;
  Thread& thread = test.threads[index(id)];
  ThreadRegister marker{id};
  const auto is_taken = [&] {
    return has_register(thread, marker.id) || std::ranges::count(paths.variables, Variable(marker));
  };
  const std::vector<bool> is_guarded = guarded_positions(thread.instructions);
  std::vector<Instruction> marked;
  for (std::size_t at = 0; const Instruction& instruction : thread.instructions) {
    marked.push_back(instruction);
    if (!is_guarded[at++] || !instruction.accesses_memory()) continue;
    while (is_taken()) marker.id = static_cast<RegisterId>(index(marker.id) + 1);
    marked.push_back(
        {.opcode = Opcode::compute, .result = marker.id, .op = Operator::add, .value = Value{1}});
    paths.variables.emplace_back(marker);
    paths.accesses.push_back(write_instruction(test, id, at - 1));
  }
  thread.instructions = std::move(marked);
}

enum class Reached : std::uint8_t { never, perhaps, surely };

// `allowed` is sorted, and its states begin with those of `seen`.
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

std::pair<Analysis, GuardedPaths> analyse_paths(Test test, std::vector<Variable> observed,
                                                const ModelOptions& options) {
  const std::size_t width = observed.size();
  GuardedPaths paths{std::move(test), std::move(observed)};
  for (std::size_t thread = 0; thread < paths.marked.threads.size(); ++thread) {
    mark_guarded_accesses(paths, static_cast<ThreadId>(thread));
  }
  Analysis analysis = analyse(paths.marked, paths.variables, options);
  if (!paths.accesses.empty()) paths.allowed = analysis.allowed;
  for (State& state : analysis.allowed) state.resize(width);
  analysis.allowed.erase(std::unique(analysis.allowed.begin(), analysis.allowed.end()),
                         analysis.allowed.end());
  return {std::move(analysis), std::move(paths)};
}

std::optional<UnprovenAccess> unproven_access(const GuardedPaths& paths, const Histogram& seen) {
  std::optional<UnprovenAccess> doubtful;
  for (std::size_t i = 0; i < paths.accesses.size(); ++i) {
    const std::size_t marker = paths.variables.size() - paths.accesses.size() + i;
    const auto is_marked = [&](const State& state) { return state[marker] != 0; };
    if (std::ranges::none_of(paths.allowed, is_marked)) continue;
    const Reached reached = how_reached(paths.allowed, marker, seen);
    if (reached == Reached::never) return UnprovenAccess{paths.accesses[i]};
    if (reached == Reached::perhaps && !doubtful) doubtful = {paths.accesses[i], true};
  }
  return doubtful;
}

}  // namespace litmus::harness
