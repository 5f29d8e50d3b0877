// A thread's code, as the regions that lead from each control barrier to the next one reached.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "litmus/control_flow.h"

namespace litmus::generators {

// The thread's start, one of its workgroup's control barriers, or its end.
using Stop = std::size_t;

class Regions {
 public:
  static constexpr Stop start = 0;

  // Barrier i of the list is stop i + 1. The thread has each once, and no others.
  Regions(const Thread& thread, std::span<const BarrierId> barriers);

  const Instruction& barrier(Stop stop) const { return code_[firsts_[stop] - 1]; }
  std::set<Stop> successors(Stop from) const;

  // Whether the registers, as they are at the stop, settle which one comes next.
  bool is_decided_at(Stop from) const;

  enum class Keep : std::uint8_t { everything, only_jumps };

  // Falls through at the next stop, which is left in `next` if there is one. Its labels are new.
  std::vector<Instruction> code(Stop from, Keep keep, std::optional<RegisterId> next,
                                std::uint32_t& unused_label) const;

 private:
  // In the order of the code, beginning at the stop and wrapping round. The last is its end.
  std::vector<std::size_t> positions(Stop from) const;

  std::vector<Instruction> code_;
  std::vector<std::size_t> targets_;
  std::vector<std::size_t> firsts_;    // by stop: the position after it
  std::map<std::size_t, Stop> stops_;  // by position; the start has none
};

}  // namespace litmus::generators
