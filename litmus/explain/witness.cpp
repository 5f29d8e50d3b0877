// An execution that shows an outcome to be allowed.
#include <fmt/format.h>

#include <algorithm>

#include "litmus/explain/story.h"
#include "litmus/search/final_states.h"
#include "litmus/search/pruning.h"
#include "litmus/search/search.h"

namespace litmus {
namespace explain {
namespace {

using model::EventSet;
using model::Execution;

// The search leaves modification order open where only final values hang on it.
std::optional<Execution> with_total_order(Execution x) {
  if (!model::complete_order(x)) return std::nullopt;
  const auto pair = model::unordered_pair(x, x.structure->writes);
  if (!pair) return x;
  for (const auto& [earlier, later] : {*pair, std::pair(pair->second, pair->first)}) {
    Execution ordered = x;
    model::add_order(ordered, earlier, EventSet::only(later));
    if (std::optional<Execution> total = with_total_order(std::move(ordered))) return total;
  }
  return std::nullopt;
}

void put_last(const model::Candidate& finished, LocationId location, Value value, Execution& x) {
  for (const EventId write : model::final_writes(x, location)) {
    if (finished.terms.value(finished.threads.values(write).written) != value) continue;
    const EventSet rivals = x.structure->mutually_ordered[write] & x.structure->writes;
    for (const EventId rival : rivals - write) model::add_order(x, rival, EventSet::only(write));
    return;
  }
}

class WitnessGoal final : public model::Goal {
 public:
  WitnessGoal(const Test& test, std::span<const Variable> variables)
      : test_(test), variables_(variables), finals_(variables) {}

  bool wants(const model::Candidate& partial) override {
    if (result) return false;
    finals_.look_at(partial);
    return finals_.may_hold(&*test_.filter);
  }

  void found(const model::Candidate& finished) override {
    finals_.for_each(
        finished, [&] { return !result && finals_.may_hold(&*test_.filter); },
        [&] { tell(finished); });
  }

  std::size_t take_step_count() override { return finals_.take_step_count(); }

  std::optional<Explanation> result;

 private:
  void tell(const model::Candidate& finished) {
    Execution x = finished.execution;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      const Value value = *finals_.values()[i];
      values.push_back(fmt::format("{}={}", name_of(test_, variables_[i]), value));
      if (const auto* location = std::get_if<LocationId>(&finished.program->probes[i]))
        put_last(finished, *location, value, x);
    }
    const std::optional<Execution> total = with_total_order(std::move(x));
    if (!total) return;
    const Story story(test_, finished, *total);
    result = story.draw_witness();
    if (!values.empty())
      result->reasons.push_back(fmt::format("It ends with {}.", fmt::join(values, " ")));
  }

  const Test& test_;
  std::span<const Variable> variables_;
  model::FinalStates finals_;
};

// `order` is transitive, so an event with more successors comes earlier.
std::vector<EventId> in_order(const EventSet& events, const model::Relation& order) {
  std::vector<EventId> sorted;
  for (const EventId event : events) sorted.push_back(event);
  std::ranges::stable_sort(sorted, std::greater(),
                           [&](EventId event) { return (order[event] & events).size(); });
  return sorted;
}

}  // namespace

std::string Story::labels_of(const std::vector<EventId>& events) const {
  std::string text;
  for (const EventId event : events) text += (text.empty() ? "" : ", ") + label(event);
  return text;
}

std::vector<std::string> Story::orders_of_writes() const {
  std::vector<std::string> reasons;
  EventSet told;
  for (const EventId first : by_thread_) {
    if (!s_.writes.contains(first) || told.contains(first)) continue;
    const EventSet writes = s_.same_location(first) & s_.writes;
    told |= writes;
    const std::vector<EventId> sorted = in_order(writes, x_.order);
    const bool is_total = std::ranges::all_of(sorted, [&](EventId write) {
      return (writes - write - s_.mutually_ordered[write]).empty();
    });
    if (is_total && sorted.size() > 1) {
      reasons.push_back(fmt::format("The modification order of {} is {}.",
                                    test_.references[index(s_.events[first].reference)].name,
                                    labels_of(sorted)));
      continue;
    }
    for (const EventId write : sorted) {
      for (const EventId later : x_.modified_after(write))
        reasons.push_back(reason_for({write, later, Explanation::Relation::modification_order}));
    }
  }
  return reasons;
}

// Only those between threads that no other such pair implies.
std::vector<Link> Story::location_orders() const {
  const model::Relation implied = x_.location_ordered >> x_.location_ordered;
  std::vector<Link> links;
  for (const EventId from : by_thread_) {
    for (const EventId to : x_.location_ordered[from] - implied[from] - s_.same_thread(from)) {
      if (s_.writes.contains(from) || s_.writes.contains(to))
        links.push_back({from, to, Explanation::Relation::location_ordered});
    }
  }
  return links;
}

Explanation Story::draw_witness() const {
  using Relation = Explanation::Relation;
  std::vector<std::string> reasons;
  for (const EventId read : by_thread_) {
    if (!s_.reads.contains(read)) continue;
    reasons.push_back(x_.source[read] == model::initial_value
                          ? label(read) + " reads the initial value."
                          : reason_for({x_.source[read], read, Relation::reads_from}));
  }
  std::ranges::move(orders_of_writes(), std::back_inserter(reasons));
  for (const Link& link : plain_links()) {
    if (link.relation == Relation::synchronizes_with) reasons.push_back(reason_for(link));
  }
  if (x_.synchronizes_with.domain().empty()) reasons.emplace_back("No two events synchronize.");
  const std::vector<Link> ordered = location_orders();
  for (const Link& link : ordered) reasons.push_back(reason_for(link));
  if (s_.sequential.size() > 1) {
    reasons.push_back(fmt::format(
        "The sequentially consistent operations can be in the order {}.",
        labels_of(in_order(s_.sequential, transitive_closure(model::sequential_order(x_))))));
  }
  reasons.emplace_back(
      "There is no cycle in the union of location-ordered, scoped modification order, reads-from "
      "and from-reads.");
  if (const auto race = model::first_race(x_)) {
    reasons.push_back(fmt::format("But {} and {} race, so the test's behaviour is undefined.",
                                  label(race->first), label(race->second)));
  }
  Explanation witness = draw(ordered, std::move(reasons));
  for (Explanation::Edge& edge : witness.edges) edge.is_marked = false;
  return witness;
}

}  // namespace explain

std::optional<Explanation> explain_allowed(const Test& test, const Predicate& outcome,
                                           const ModelOptions& options) {
  Test asked = test;
  asked.filter = outcome;
  const std::vector<Variable> variables = named_variables(asked);
  explain::WitnessGoal goal(asked, variables);
  model::search(model::to_program(asked, variables, options.chains), goal);
  return goal.result;
}

}  // namespace litmus
