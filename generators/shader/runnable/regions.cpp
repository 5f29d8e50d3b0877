#include "generators/shader/runnable/regions.h"

#include <algorithm>

namespace litmus::generators {

// A call's brackets are left out, since a region may hold only one of them.
Regions::Regions(const Thread& thread, std::span<const BarrierId> barriers)
    : code_(thread.instructions), firsts_(barriers.size() + 1) {
  std::erase_if(code_, [](const Instruction& each) {
    return each.opcode == Opcode::call_begin || each.opcode == Opcode::call_end;
  });
  const ControlFlow flow(code_);
  for (std::size_t at = 0; at < code_.size(); ++at) {
    targets_.push_back(flow.target(at));
    if (code_[at].opcode != Opcode::control_barrier) continue;
    stops_[at] = 1 + (std::ranges::find(barriers, code_[at].barrier) - barriers.begin());
    firsts_[stops_[at]] = at + 1;
  }
  stops_[code_.size()] = barriers.size() + 1;
}

std::vector<std::size_t> Regions::positions(Stop from) const {
  std::set<std::size_t> reached;
  for (std::vector<std::size_t> open{firsts_[from]}; !open.empty();) {
    const std::size_t at = open.back();
    open.pop_back();
    if (!reached.insert(at).second || stops_.contains(at)) continue;
    if (code_[at].jumps()) open.push_back(targets_[at]);
    if (code_[at].opcode != Opcode::jump) open.push_back(at + 1);
  }
  std::vector<std::size_t> in_order(reached.begin(), reached.end());
  std::ranges::rotate(in_order, std::ranges::find(in_order, firsts_[from]));
  return in_order;
}

std::set<Stop> Regions::successors(Stop from) const {
  std::set<Stop> found;
  for (const std::size_t at : positions(from)) {
    if (stops_.contains(at)) found.insert(stops_.at(at));
  }
  return found;
}

bool Regions::is_decided_at(Stop from) const {
  const std::vector<std::size_t> region = positions(from);
  const auto is_assigned = [&](const Operand& operand) {
    const auto* id = std::get_if<RegisterId>(&operand);
    return id != nullptr && std::ranges::any_of(region, [&](std::size_t at) {
             return at < code_.size() && code_[at].assigns(*id);
           });
  };
  for (auto at = region.begin(); at != region.end(); ++at) {
    if (stops_.contains(*at) || !code_[*at].jumps()) continue;
    const bool goes_back = std::find(at, region.end(), targets_[*at]) == region.end();
    if (goes_back || is_assigned(code_[*at].value) || is_assigned(code_[*at].second)) return false;
  }
  return true;
}

std::vector<Instruction> Regions::code(Stop from, Keep keep, std::optional<RegisterId> next,
                                       std::uint32_t& unused_label) const {
  const LabelId past{unused_label++};
  std::map<LabelId, LabelId> labels;
  std::vector<Instruction> region;
  for (const std::size_t at : positions(from)) {
    if (stops_.contains(at)) {
      if (next) {
        region.push_back({.opcode = Opcode::compute,
                          .result = *next,
                          .op = Operator::add,
                          .value = static_cast<Value>(stops_.at(at))});
      }
      region.push_back({.opcode = Opcode::jump, .label = past});
    } else if (code_[at].jumps() || code_[at].opcode == Opcode::label) {
      const auto [renamed, is_new] = labels.try_emplace(code_[at].label, LabelId{unused_label});
      unused_label += is_new ? 1 : 0;
      region.push_back(code_[at]);
      region.back().label = renamed->second;
    } else if (keep == Keep::everything) {
      region.push_back(code_[at]);
    }
  }
  if (region.back().jumps() && region.back().label == past) region.pop_back();
  region.push_back({.opcode = Opcode::label, .label = past});

  // Labels that nothing jumps to would keep a memory barrier from standing beside a control
  // barrier.
  std::set<LabelId> used;
  for (const Instruction& each : region) {
    if (each.jumps()) used.insert(each.label);
  }
  std::erase_if(region, [&](const Instruction& each) {
    return each.opcode == Opcode::label && !used.contains(each.label);
  });
  return region;
}

}  // namespace litmus::generators
