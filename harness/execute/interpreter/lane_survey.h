// What single threads of a launch can do, whatever the others do meanwhile. It judges nothing, and
// serves to say what the machine code of a failed test holds.
#pragma once

#include <span>
#include <vector>

#include "harness/execute/interpreter/group_event.h"

namespace litmus::interpreter {

struct Thread {
  std::uint32_t threadgroup = 0;
  std::uint32_t index = 0;
};

// An access, a wait, a fence or an execution barrier.
struct Surveyed {
  GroupEvent event;
  bool is_in_loop = false;
  bool is_by_helper = false;  // on some path
  bool operands_vary = false;
};

struct Survey {
  std::vector<std::vector<Surveyed>> lanes;  // by thread, in the order of the code
  // The code has such an instruction that none of the threads was seen to come to.
  bool missed_loads = false;
  bool missed_stores = false;
  bool missed_barriers = false;
};

// Each thread runs alone, and a load takes in turn each value that its word is seen to hold. Throws
// Undecided.
Survey survey_lanes(const agx::Launch& launch, std::span<const Thread> threads);

}  // namespace litmus::interpreter
