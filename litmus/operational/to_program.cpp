#include "litmus/operational/to_program.h"

#include <algorithm>

#include "litmus/operational/word_code.h"
#include "litmus/program/roster.h"
#include "litmus/program/simplify_memory.h"
#include "litmus/program/specialise.h"

namespace litmus::operational {
namespace {

constexpr std::uint64_t most_program_invocations = 1 << 14;
constexpr std::uint64_t most_program_bytes = 1 << 22;

bool is_small(const Workload& workload) {
  if (workload.dispatches.size() != 1) return false;
  const Dispatch& dispatch = workload.dispatches.front();
  std::uint64_t bytes = 0;
  for (const Object& object : workload.objects) {
    if (object.grows) return false;
    bytes += object.bytes.size() * (object.per_workgroup ? dispatch.workgroups : 1);
  }
  return bytes <= most_program_bytes &&
         std::uint64_t{dispatch.workgroups} * dispatch.workgroup_size <= most_program_invocations &&
         std::ranges::all_of(dispatch.entries,
                             [](StepId entry) { return entry == 0 || entry == Dispatch::absent; });
}

// False if one of them rules the program out. `claimed` has the subgroup operations that earlier
// lanes of the subgroup can reach.
bool clear_marks(model::Agent& agent, std::vector<BarrierId>& claimed) {
  const auto earlier = std::ssize(claimed);
  for (model::StepId at = 0; at < agent.steps.size(); ++at) {
    model::Step& step = agent.steps[at];
    if (step.operation.origin == WordCode::inexpressible) return false;
    if (step.operation.origin != WordCode::collective) continue;
    if (std::count(claimed.begin(), claimed.begin() + earlier, step.operation.barrier) != 0)
      return false;
    claimed.push_back(step.operation.barrier);
    step = {.kind = model::Step::Kind::jump, .target = at + 1};
  }
  return true;
}

}  // namespace

std::optional<model::Program> to_program(const Workload& workload, std::span<const Watch> watched,
                                         ScalarTable& table) {
  if (!is_small(workload)) return std::nullopt;
  const Dispatch& dispatch = workload.dispatches.front();
  const WordCode code = to_words(workload, table);
  model::Specialiser specialiser(code.agent, code.memory);
  model::Roster roster(code.workgroup_words);
  std::vector<BarrierId> claimed;
  for (std::uint32_t group = 0, id = 0; group < dispatch.workgroups; ++group) {
    for (std::uint32_t local = 0; local < dispatch.workgroup_size; ++local, ++id) {
      if (local % dispatch.subgroup_size == 0) claimed.clear();
      if (!dispatch.entries.empty() && dispatch.entries[id] == Dispatch::absent) continue;
      const std::array<Value, reserved_registers> inputs{0, static_cast<Value>(group),
                                                         static_cast<Value>(local)};
      model::Agent& agent = specialiser.run({local / dispatch.subgroup_size, group}, inputs);
      if (!clear_marks(agent, claimed)) return std::nullopt;
      roster.add(agent);
    }
  }
  if (roster.has_divergent_barrier()) return std::nullopt;

  model::Program program{{.chains = workload.chains}, code.memory, roster.take_agents()};
  for (std::uint32_t group = 1; group < dispatch.workgroups; ++group) {
    program.memory.insert(program.memory.end(), code.memory.end() - code.workgroup_words,
                          code.memory.end());
  }
  for (const auto& [after, object, extent] : watched) {
    if (extent.bytes != sizeof(Value) || extent.offset % sizeof(Value) != 0) return std::nullopt;
    program.probes.emplace_back(
        static_cast<LocationId>(code.first_words[index(object)] + extent.offset / sizeof(Value)));
  }
  simplify_memory(program);
  return program;
}

}  // namespace litmus::operational
