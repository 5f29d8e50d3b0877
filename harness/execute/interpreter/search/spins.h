// Finds a spin that can never end: a cycle of states which every group that could run takes part
// in, and in which no coherent load misses a coherent store.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/execute/interpreter/search/state_set.h"

namespace litmus::interpreter {

struct Spin {
  StateId state = 0;  // the first found of those on the cycle
  GroupSet spinning = 0;
};

class SpinFinder {
 public:
  // Each state once, followed by those of its steps that can recur for ever.
  void add_state(StateId id, GroupSet able);
  void add_step(StateId to, GroupSet moved);

  std::optional<Spin> find() const;

 private:
  struct Node {
    GroupSet able = 0;
    std::uint32_t first_edge = 0;
    std::uint32_t edges = 0;
  };

  struct Edge {
    GroupSet moved;
    StateId to;
  };

  std::span<const Edge> edges_of(StateId id) const;
  std::vector<StateId> components() const;

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  StateId current_ = 0;
};

}  // namespace litmus::interpreter
