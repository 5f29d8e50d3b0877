#include "harness/execute/interpreter/search/spins.h"

#include <algorithm>

namespace litmus::interpreter {

void SpinFinder::add_state(StateId id, GroupSet able) {
  if (id >= nodes_.size()) nodes_.resize(id + 1);
  nodes_[id] = {.able = able, .first_edge = static_cast<std::uint32_t>(edges_.size())};
  current_ = id;
}

void SpinFinder::add_step(StateId to, GroupSet moved) {
  edges_.push_back({moved, to});
  ++nodes_[current_].edges;
}

std::span<const SpinFinder::Edge> SpinFinder::edges_of(StateId id) const {
  return std::span(edges_).subspan(nodes_[id].first_edge, nodes_[id].edges);
}

// Tarjan's algorithm, without recursion. Gives each state the root of its strongly connected part.
std::vector<StateId> SpinFinder::components() const {
  constexpr StateId unassigned = ~StateId{0};
  struct Frame {
    StateId id;
    std::uint32_t order;
    std::uint32_t next_edge;
  };
  std::vector<StateId> component(nodes_.size(), unassigned);
  std::vector<std::uint32_t> low(nodes_.size(), 0);  // 0 until visited
  std::vector<StateId> open;
  std::vector<Frame> frames;
  std::uint32_t visited = 0;
  const auto enter = [&](StateId id) {
    low[id] = ++visited;
    open.push_back(id);
    frames.push_back({id, visited, 0});
  };

  for (StateId root = 0; root < nodes_.size(); ++root) {
    if (low[root] == 0) enter(root);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.next_edge < nodes_[frame.id].edges) {
        const StateId to = edges_of(frame.id)[frame.next_edge].to;
        if (low[to] == 0) {
          enter(to);
          continue;
        }
        if (component[to] == unassigned) low[frame.id] = std::min(low[frame.id], low[to]);
        ++frame.next_edge;
        continue;
      }
      for (; low[frame.id] == frame.order && component[frame.id] == unassigned; open.pop_back()) {
        component[open.back()] = frame.id;
      }
      frames.pop_back();
    }
  }
  return component;
}

std::optional<Spin> SpinFinder::find() const {
  const std::vector<StateId> component = components();
  std::vector<GroupSet> moving(nodes_.size(), 0);
  std::vector<GroupSet> always_able(nodes_.size(), ~GroupSet{0});
  for (StateId id = 0; id < nodes_.size(); ++id) {
    always_able[component[id]] &= nodes_[id].able;
    for (const Edge& edge : edges_of(id)) {
      if (component[edge.to] == component[id]) moving[component[id]] |= edge.moved;
    }
  }
  for (StateId id = 0; id < nodes_.size(); ++id) {
    const GroupSet spinning = moving[component[id]];
    if (spinning != 0 && (always_able[component[id]] & ~spinning) == 0) return Spin{id, spinning};
  }
  return std::nullopt;
}

}  // namespace litmus::interpreter
