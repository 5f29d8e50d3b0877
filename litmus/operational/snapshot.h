// One state of the search. Copies share whatever neither has changed.
#pragma once

#include "litmus/operational/store.h"

namespace litmus::operational {

// How things stood when a loop last came by a step. If they stand so again, the lap was futile.
struct Lap {
  StepId step = 0;
  std::uint64_t digest = 0;
  std::uint32_t choices = 0;  // Snapshot::choices, then
};

struct Invocation {
  enum class Status : std::uint8_t {
    ready,
    has_result,  // of its step, in operands[0]
    chooses,     // at an access that the search must schedule
    gathers,     // at a barrier or a collective
    spins,       // and will until another changes memory
  };

  StepId step = 0;
  Status status = Status::ready;
  std::vector<Scalar> registers;  // those that are live before the step
  std::array<Scalar, 3> operands;
  Knowledge knowledge;
  Clocks causes;  // the reads that led here, by program order and reads-from

  // These three describe the way here, and are no part of the state.
  std::vector<Lap> laps;
  std::uint64_t effect = 0;     // a sum that is the same again if memory is
  std::uint64_t footprint = 0;  // a sum that is equal in two whose traces in memory are alike

  std::size_t bytes() const;
};

struct Workgroup {
  std::uint32_t index = 0;
  std::uint32_t phase = 0;                  // barriers passed
  std::vector<Shared<Invocation>> members;  // null once ended
  std::vector<Store> memory;                // by object, for those that it has its own copy of
  std::optional<Site> first_end;
  std::vector<Lap> laps;
  std::vector<std::vector<Lap>> subgroup_laps;
  std::int64_t own_bytes = 0;  // allocated for it since another state last shared it
};

struct Snapshot {
  std::uint32_t dispatch = 0;
  std::uint32_t workgroups_begun = 0;         // all, once the search sees it
  std::vector<Shared<Workgroup>> workgroups;  // those that have not ended, in order
  std::vector<Store> memory;                  // by object
  State watched;
  std::optional<Race> race;    // which counts if the promises are kept and the filter is passed
  std::uint32_t promises = 0;  // outstanding
  bool has_speculative_fault = false;

  std::uint32_t choices = 0;   // made on the way here
  std::uint64_t progress = 0;  // invocations ended and contended values changed on the way here
  std::int64_t bytes = 0;      // allocated on the way here

  // Where it is among the workgroups, unless it has ended.
  std::optional<std::size_t> find(std::uint32_t workgroup) const;
  const Invocation* invocation(InvocationId id) const;  // null if it has ended
};

// Each adds its cost to `work`.
Digest digest_snapshot(const Snapshot& state, const Lessons& lessons, std::uint64_t& work);
// Equal for two invocations, or two workgroups, whose exchange would leave the state as it is.
Digest likeness(const Shared<Invocation>& invocation, std::uint64_t& work);
Digest likeness(const Workgroup& workgroup, const Lessons& lessons, std::uint64_t& work);

}  // namespace litmus::operational
