// The shapes that sequential consistency forbids and nothing smaller explains: cycles in which
// program order joins two accesses of a thread, and reads-from, from-reads or modification order
// joins each thread to the next. They are the critical cycles of Shasha and Snir, as diy7 lists
// them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/suite/edges.h"
#include "litmus/test.h"

namespace litmus::generators::suite {

struct CycleAccess {
  bool writes = false;
  std::size_t location = 0;
  Value value = 0;     // what it writes, or what it must read to close the cycle
  bool stays = false;  // at the location of its thread's access before it

  // Only in a cycle that a user writes out.
  bool is_update = false;  // a write that also reads the one before it
  std::optional<Order> order;
  std::optional<Order> fence_before;
};

struct Cycle {
  std::string name;       // in the characters that a generated name may have
  std::string herd_name;  // as herdtools would spell it
  std::vector<std::vector<CycleAccess>> threads;
  // For each location. The cycle needs one where two writes are joined by modification order.
  std::vector<std::optional<Value>> final_values;

  // Location 0 is the payload, and the others are flags. In a causal cycle each flag is written by
  // one thread and read by the next, so release and acquire forbid it. The others need more.
  bool is_causal = false;
  // The payload has just two accesses: the first thread's first, and the last thread's last.
  bool payload_is_pair = false;
  bool starts_with_read = false;
  bool ends_with_read = false;
  bool starts_and_ends_with_write = false;
  bool every_thread_has_two_accesses = false;
  // Turning the cycle by this many threads gives the same cycle.
  std::size_t period = 0;

  std::size_t locations() const { return final_values.size(); }
};

// `threads` lists each one's accesses, as in "ww_rr" for message passing.
Cycle make_cycle(std::string_view threads);

// It is turned to begin where the suites' cycle of that shape does. Where a location has three or
// more writes, a last thread observes their order. Throws BadCycle.
Cycle cycle_of_edges(std::vector<CycleEdge> edges);

// All of 1 to 4 threads, up to rotation. Those with one location are the coherence shapes.
const std::vector<Cycle>& critical_cycles();

}  // namespace litmus::generators::suite
