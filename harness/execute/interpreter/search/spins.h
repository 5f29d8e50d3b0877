// Finds a spin that can never end: a cycle of states which every group that could run takes part
// in, and in which no coherent load misses a coherent store.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "harness/execute/interpreter/search/state_set.h"

namespace litmus::interpreter {

struct Spin {
  StateId state = 0;   // the first found of those on the cycle
  unsigned group = 0;  // the first that goes round it
};

class SpinFinder {
 public:
  // Each state once, followed by those of its steps that can recur for ever.
  void add_state(StateId id, const GroupSet& able);
  void add_step(StateId to, const GroupSet& moved);

  std::optional<Spin> find() const;
  std::size_t size_in_bytes() const;  // with what `find` needs

 private:
  using SetId = std::uint32_t;

  struct Node {
    SetId able = 0;
    std::uint32_t first_edge = 0;
    std::uint32_t edges = 0;
  };

  struct Edge {
    SetId moved;
    StateId to;
  };

  SetId id_of(const GroupSet& set);
  std::span<const Edge> edges_of(StateId id) const;
  std::vector<StateId> components() const;

  std::unordered_map<GroupSet, SetId> set_ids_;
  std::vector<const GroupSet*> sets_;  // the keys of `set_ids_`, by id
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  StateId current_ = 0;
};

}  // namespace litmus::interpreter
