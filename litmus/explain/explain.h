// Why the model allows or forbids a state, or calls a test racy: an execution as a graph, and the
// argument in the words of the specification.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "litmus/model/analysis.h"

namespace litmus {

struct Explanation {
  struct Event {
    std::string label;        // "a", by which the reasons call it
    std::string thread;       // "P0"
    std::string instruction;  // "ld.atom.dv.sc0 r0, x"
    std::string effect;       // "reads x = 1"; empty for a barrier
  };

  enum class Relation : std::uint8_t {
    program_order,
    reads_from,
    modification_order,
    from_reads,
    synchronizes_with,
    system_synchronizes_with,
    location_ordered,
    sequential_order,
    data_race,
  };

  struct Edge {
    std::uint32_t from = 0;  // indexes `events`
    std::uint32_t to = 0;
    Relation relation = Relation::program_order;
    bool is_marked = false;  // part of the cycle, or the race itself
  };

  std::vector<Event> events;         // thread by thread, in program order
  std::vector<Edge> edges;           // the marked ones first, in order; none that others imply
  std::vector<std::string> reasons;  // whole sentences
};

// "reads-from", as the specification has it.
std::string_view name_of(Explanation::Relation relation);

// The execution that would give `state`, and the cycle that rules it out. It has no events if no
// choice of reads-from gives those values. Nothing if the state is allowed; the filter is ignored.
std::optional<Explanation> explain_state(const Test& test, std::span<const Variable> observed,
                                         const State& state, const ModelOptions& options = {});

// A consistent execution that ends as `outcome` says: who reads from whom, and every order. Nothing
// if the model allows none; the filter is ignored.
std::optional<Explanation> explain_allowed(const Test& test, const Predicate& outcome,
                                           const ModelOptions& options = {});

// An execution that passes the filter and races, and what the racing pair lacks.
std::optional<Explanation> explain_race(const Test& test, const ModelOptions& options = {});

// An execution that never ends however fairly it is scheduled, as far as it gets.
std::optional<Explanation> explain_hang(const Test& test, const ModelOptions& options = {});

}  // namespace litmus
