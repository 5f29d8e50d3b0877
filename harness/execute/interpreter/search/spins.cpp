#include "harness/execute/interpreter/search/spins.h"

#include <algorithm>
#include <numeric>

namespace litmus::interpreter {

SpinFinder::SetId SpinFinder::id_of(const GroupSet& set) {
  const auto [entry, is_new] = set_ids_.try_emplace(set, sets_.size());
  if (is_new) sets_.push_back(&entry->first);
  return entry->second;
}

std::size_t SpinFinder::size_in_bytes() const {
  constexpr std::size_t for_find = 24;
  return nodes_.capacity() * sizeof(Node) + nodes_.size() * for_find +
         edges_.capacity() * sizeof(Edge) + sets_.size() * 2 * sizeof(GroupSet);
}

void SpinFinder::add_state(StateId id, const GroupSet& able) {
  if (id >= nodes_.size()) nodes_.resize(id + 1);
  nodes_[id] = {.able = id_of(able), .first_edge = static_cast<std::uint32_t>(edges_.size())};
  current_ = id;
}

void SpinFinder::add_step(StateId to, const GroupSet& moved) {
  edges_.push_back({id_of(moved), to});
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
  std::vector<StateId> by_component(nodes_.size());
  std::iota(by_component.begin(), by_component.end(), 0);
  std::ranges::stable_sort(by_component, {}, [&](StateId id) { return component[id]; });

  std::optional<Spin> earliest;
  for (auto id = by_component.begin(); id != by_component.end();) {
    const StateId first = *id;
    GroupSet moving;
    GroupSet always_able = *sets_[nodes_[first].able];
    for (; id != by_component.end() && component[*id] == component[first]; ++id) {
      always_able &= *sets_[nodes_[*id].able];
      for (const Edge& edge : edges_of(*id)) {
        if (component[edge.to] == component[first]) moving |= *sets_[edge.moved];
      }
    }
    if (moving.none() || (always_able & ~moving).any()) continue;
    if (earliest && earliest->state < first) continue;
    earliest = Spin{first};
    while (!moving[earliest->group]) ++earliest->group;
  }
  return earliest;
}

}  // namespace litmus::interpreter
