// A cycle in the notation of herdtools' diy7, such as "Rfe PodRR Fre PodWW".
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "litmus/semantics.h"

namespace litmus::generators {

// what() says what is wrong, and with which edge or option.
struct BadCycle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace suite {

// It leads from its own source to the source of the next edge.
struct CycleEdge {
  enum class Kind : std::uint8_t { communication, program_order, read_modify_write };

  Kind kind = Kind::communication;
  bool leaves_thread = false;
  bool leaves_location = false;
  std::optional<Order> fence;
  std::string tag;  // in a test's name

  bool source_writes = false;
  std::optional<Order> source_order;  // from an annotation

  std::string where;  // "edge 2, `PodRR`"
};

// Each edge ends at the kind of access with which the next begins. Throws BadCycle.
std::vector<CycleEdge> parse_edges(std::string_view text);

// As in a test's name: "rlx", "acq", "rel" or "ar".
std::string annotation_tag(Order order);

}  // namespace suite
}  // namespace litmus::generators
