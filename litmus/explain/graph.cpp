#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "litmus/explain/story.h"
#include "litmus/format/format.h"

namespace litmus::explain {

using model::EventSet;

std::vector<EventId> shortest_path(const model::Relation& relation, EventId from, EventId to) {
  std::vector<EventSet> layers = {EventSet::only(from)};
  EventSet seen;
  while (!seen.contains(to)) {
    const EventSet next = relation.image(layers.back()) - seen;
    if (next.empty()) return {};
    seen |= next;
    layers.push_back(next);
  }
  std::vector<EventId> path(layers.size(), to);
  for (std::size_t i = path.size() - 1; i-- > 0;) {
    for (const EventId event : layers[i]) {
      if (relation(event, path[i + 1])) path[i] = event;
    }
  }
  return path;
}

Story::Story(const Test& test, const model::Candidate& candidate, const model::Execution& execution)
    : test_(test),
      candidate_(candidate),
      x_(execution),
      s_(*execution.structure),
      by_thread_(s_.size()),
      rank_(s_.size()),
      labels_(s_.size()) {
  std::iota(by_thread_.begin(), by_thread_.end(), 0);
  std::stable_sort(by_thread_.begin(), by_thread_.end(),
                   [&](EventId a, EventId b) { return s_.events[a].thread < s_.events[b].thread; });
  constexpr std::uint32_t letters = 26;
  for (std::uint32_t rank = 0; rank < by_thread_.size(); ++rank) {
    const auto letter = static_cast<char>('a' + rank % letters);
    rank_[by_thread_[rank]] = rank;
    labels_[by_thread_[rank]] =
        rank < letters ? std::string(1, letter) : fmt::format("{}{}", letter, rank / letters);
  }
}

std::string Story::effect_of(EventId id) const {
  const model::Event& event = s_.events[id];
  if (!event.accesses_memory()) return "";
  const std::string& name = test_.references[index(event.reference)].name;
  const Value read = *candidate_.terms.value(candidate_.threads.values(id).read);
  const Value written = *candidate_.terms.value(candidate_.threads.values(id).written);
  if (!event.writes()) return fmt::format("reads {} = {}", name, read);
  if (!event.reads()) return fmt::format("writes {} = {}", name, written);
  return fmt::format("reads {} = {}, writes {}", name, read, written);
}

std::vector<Link> Story::plain_links() const {
  using Relation = Explanation::Relation;
  std::vector<Link> links;
  const auto add = [&](EventId from, const EventSet& targets, Relation relation) {
    for (const EventId to : targets) links.push_back({from, to, relation});
  };
  const auto earliest = [&](const EventSet& writes) {
    EventSet result = writes;
    for (const EventId write : writes) result = result - x_.modified_after(write);
    return result;
  };
  for (const EventId event : by_thread_) {
    if (const EventSet later = s_.program_order[event]; !later.empty()) {
      links.push_back({event, later.first(), Relation::program_order});
    } else {
      const EventSet& waiting = s_.system_synchronizes_with[event];
      add(event, waiting - s_.program_order.image(waiting), Relation::system_synchronizes_with);
    }
    add(event, x_.synchronizes_with[event], Relation::synchronizes_with);
    if (s_.writes.contains(event)) {
      add(event, earliest(x_.modified_after(event)), Relation::modification_order);
    }
    if (!s_.reads.contains(event)) continue;
    if (x_.source[event] != model::initial_value) {
      links.push_back({x_.source[event], event, Relation::reads_from});
    }
    // A read-modify-write's edge in modification order says the same.
    const EventSet shown = s_.writes.contains(event) ? x_.modified_after(event) : EventSet();
    add(event, earliest(x_.from_reads(event)) - shown, Relation::from_reads);
  }
  return links;
}

Explanation Story::draw(const std::vector<Link>& marked, std::vector<std::string> reasons) const {
  Explanation result{.reasons = std::move(reasons)};
  for (const EventId id : by_thread_) {
    const model::Event& event = s_.events[id];
    const Thread& thread = test_.threads[index(event.thread)];
    result.events.push_back({labels_[id], fmt::format("P{}", thread.number),
                             write_instruction(test_, thread.instructions[event.origin]),
                             effect_of(id)});
  }
  for (const Link& link : marked) {
    result.edges.push_back({rank_[link.from], rank_[link.to], link.relation, true});
  }
  for (const Link& link : plain_links()) {
    const bool is_marked = std::any_of(marked.begin(), marked.end(), [&](const Link& other) {
      return other.from == link.from && other.to == link.to && other.relation == link.relation;
    });
    if (!is_marked) result.edges.push_back({rank_[link.from], rank_[link.to], link.relation});
  }
  return result;
}

}  // namespace litmus::explain
