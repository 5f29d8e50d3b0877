// One finished execution, put into words and into a graph.
#pragma once

#include <string>
#include <vector>

#include "litmus/explain/explain.h"
#include "litmus/search/candidate.h"

namespace litmus::explain {

using model::EventId;

struct Link {
  EventId from = 0;
  EventId to = 0;
  Explanation::Relation relation{};
};

// The events of a shortest path, both ends included, and of at least one step. Empty if none.
std::vector<EventId> shortest_path(const model::Relation& relation, EventId from, EventId to);

class Story {
 public:
  Story(const Test& test, const model::Candidate& candidate, const model::Execution& execution);

  const std::string& label(EventId event) const { return labels_[event]; }
  std::string reason_for(const Link& link) const;
  std::vector<std::string> reasons_for_race(EventId first, EventId second) const;

  std::vector<std::string> reasons_for_hang() const;
  Explanation draw(const std::vector<Link>& marked, std::vector<std::string> reasons) const;
  Explanation draw_witness() const;

 private:
  std::string labels_of(const std::vector<EventId>& events) const;
  std::vector<std::string> orders_of_writes() const;
  std::vector<Link> location_orders() const;

  std::string effect_of(EventId id) const;
  std::vector<Link> plain_links() const;

  std::string how_it_happens_before(EventId from, EventId to) const;
  std::string why_location_ordered(EventId from, EventId to) const;
  std::string why_not_happens_before(EventId first, EventId second) const;
  std::string why_not_location_ordered(EventId from, EventId to) const;

  const Test& test_;
  const model::Candidate& candidate_;
  const model::Execution& x_;
  const model::Structure& s_;
  std::vector<EventId> by_thread_;
  std::vector<std::uint32_t> rank_;  // of each event in `by_thread_`
  std::vector<std::string> labels_;
};

}  // namespace litmus::explain
