// A counted loop or a constant branch round a control barrier needs no announcement. Every
// invocation can count for itself, in registers that copy the threads' own.
#include <algorithm>
#include <map>

#include "generators/shader/runnable/steering.h"
#include "generators/shader/runnable/steps.h"

namespace litmus::generators {
namespace {

// Gives each jump a label of its own, so that a spin can begin where a counted loop does. At one
// place the labels are so ordered that nested jumps do not cross.
std::vector<Instruction> with_own_labels(Code code) {
  const ControlFlow flow(code);
  std::multimap<std::size_t, std::size_t> jumps_to;  // by the position after the target's labels
  for (const bool goes_forward : {true, false}) {
    for (std::size_t at = code.size(); at-- > 0;) {
      std::size_t target = flow.target(at);
      if (!code[at].jumps() || (target > at) != goes_forward) continue;
      while (target < code.size() && code[target].opcode == Opcode::label) ++target;
      jumps_to.emplace(target, at);
    }
  }
  std::vector<Instruction> relabelled;
  for (std::size_t at = 0; at <= code.size(); ++at) {
    for (auto [each, end] = jumps_to.equal_range(at); each != end; ++each) {
      relabelled.push_back({.opcode = Opcode::label, .label = static_cast<LabelId>(each->second)});
    }
    if (at == code.size() || code[at].opcode == Opcode::label) continue;
    relabelled.push_back(code[at]);
    if (code[at].jumps()) relabelled.back().label = static_cast<LabelId>(at);
  }
  return relabelled;
}

// What the threads of a workgroup must have in common, with registers and labels numbered as they
// are met.
struct Skeleton {
  std::vector<Instruction> code;
  std::vector<std::pair<RegisterId, Value>> initial_registers;

  bool operator==(const Skeleton&) const = default;
};

// Moves the thread's steering to new registers. Nothing if it depends on memory.
std::optional<Skeleton> separate_steering(Thread& thread, RegisterId unused) {
  const std::vector<Instruction> code = with_own_labels(thread.instructions);
  const std::vector<bool> steers = find_steering(code);
  Skeleton skeleton;
  std::map<RegisterId, RegisterId> copies;
  std::map<LabelId, LabelId> labels;
  const auto rename = [&](RegisterId& id) {
    id = copies.try_emplace(id, static_cast<RegisterId>(index(unused) + copies.size()))
             .first->second;
  };
  thread.instructions.clear();
  for (std::size_t at = 0; Instruction each : code) {
    if (each.opcode == Opcode::control_barrier) {
      skeleton.code.push_back({.opcode = each.opcode, .execution_scope = each.execution_scope});
    }
    if (steers[at++]) {
      if (each.reads()) return std::nullopt;
      if (each.opcode == Opcode::compute) {
        thread.instructions.push_back(each);
        rename(each.result);
      }
      for (Operand* operand : {&each.value, &each.second}) {
        if (auto* id = std::get_if<RegisterId>(operand)) rename(*id);
      }
      skeleton.code.push_back(each);
      skeleton.code.back().label =
          labels.try_emplace(each.label, static_cast<LabelId>(labels.size())).first->second;
      if (each.opcode == Opcode::compute) skeleton.code.back().label = {};
    }
    thread.instructions.push_back(each);
  }
  for (const auto& [id, value] : thread.initial_registers) {
    if (copies.contains(id) && value != 0)
      skeleton.initial_registers.emplace_back(copies[id], value);
  }
  std::ranges::sort(skeleton.initial_registers);
  std::ranges::copy(skeleton.initial_registers, std::back_inserter(thread.initial_registers));
  return skeleton;
}

}  // namespace

bool keep_counted_jumps(std::span<Thread* const> workgroup, RegisterId unused) {
  std::vector<Thread> rewritten;
  std::optional<Skeleton> common;
  for (const Thread* thread : workgroup) {
    if (std::ranges::count(find_steering(thread->instructions), true) == 0) return false;
    const std::optional<Skeleton> own = separate_steering(rewritten.emplace_back(*thread), unused);
    if (!own || (common && common != own)) return false;
    common = own;
  }
  for (std::size_t i = 0; i < workgroup.size(); ++i) *workgroup[i] = std::move(rewritten[i]);
  return true;
}

}  // namespace litmus::generators
