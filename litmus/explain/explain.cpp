#include "litmus/explain/explain.h"

#include <fmt/core.h>

#include "litmus/explain/story.h"
#include "litmus/search/final_states.h"
#include "litmus/search/outcomes.h"
#include "litmus/search/pruning.h"
#include "litmus/search/search.h"

namespace litmus {
namespace explain {
namespace {

using namespace model;
using Kind = Explanation::Relation;

// The search may have left synchronization out.
Execution with_every_relation(Execution x) {
  x.synchronizes_with = synchronizes_with(x, release_sequences(x, Progress::finished));
  derive_orders(x);
  return x;
}

template <typename Classify>
std::vector<Link> shortest_cycle(const Relation& relation, const EventSet& events,
                                 Classify classify) {
  std::vector<EventId> shortest;
  for (const EventId event : events) {
    std::vector<EventId> cycle = shortest_path(relation, event, event);
    if (shortest.empty() || (!cycle.empty() && cycle.size() < shortest.size())) shortest = cycle;
  }
  std::vector<Link> links;
  for (std::size_t i = 0; i + 1 < shortest.size(); ++i) {
    links.push_back({shortest[i], shortest[i + 1], classify(shortest[i], shortest[i + 1])});
  }
  return links;
}

std::vector<Link> acyclicity_cycle(const Execution& x) {
  const Structure& s = *x.structure;
  return shortest_cycle(must_be_acyclic(x), s.accesses, [&](EventId from, EventId to) {
    if (s.reads.contains(to) && x.source[to] == from) return Kind::reads_from;
    if (x.location_ordered(from, to)) return Kind::location_ordered;
    const bool is_modification = s.writes.contains(from) && x.modified_after(from).contains(to);
    return is_modification ? Kind::modification_order : Kind::from_reads;
  });
}

std::vector<Link> sequential_cycle(const Execution& x) {
  return shortest_cycle(sequential_order(x), x.structure->sequential,
                        [](EventId, EventId) { return Kind::sequential_order; });
}

std::vector<Link> happens_before_cycle(const Execution& x) {
  const Structure& s = *x.structure;
  const EventSet on_a_cycle = happens_before_cycles(x).domain();
  const Relation steps =
      (s.program_order | x.synchronizes_with) >> only(on_a_cycle | s.control_barriers);
  return shortest_cycle(steps, on_a_cycle - s.control_barriers, [&](EventId from, EventId to) {
    return s.program_order(from, to) ? Kind::program_order : Kind::synchronizes_with;
  });
}

// Of the executions that give the state, keeps the one whose shortest cycle is longest: a short
// cycle is often an accident of a choice that had nothing to do with the state.
class StateGoal final : public Goal {
 public:
  StateGoal(const Test& test, const State& state) : test_(test), state_(state) {}

  bool wants(const Candidate& partial) override {
    const std::vector<Probe>& probes = partial.program->probes;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      if (std::holds_alternative<LocationId>(probes[i])) continue;
      if (partial.final_value(probes[i]).value_or(state_[i]) != state_[i]) return false;
    }
    return compared_ < most_compared && !partial.threads.has_futile_iteration();
  }

  void found(const Candidate& finished) override {
    const Execution x = with_every_relation(finished.execution);
    std::vector<Link> overwritten;
    if (!has_final_writes(finished, x, overwritten)) return;
    ++compared_;

    std::string_view rule =
        "No cycle may exist in the union of location-ordered, scoped modification order, "
        "reads-from and from-reads, and this outcome needs one.";
    std::vector<Link> links = acyclicity_cycle(x);
    if (links.empty()) {
      rule = "Sequentially consistent operations have one total order, and this outcome has none.";
      links = sequential_cycle(x);
    }
    const bool is_kernel = test_.memory_model == MemoryModel::opencl;
    if (links.empty() && is_kernel) {
      rule =
          "Neither global nor local happens-before may have a cycle, and this outcome needs one.";
      links = happens_before_cycle(x);
    }
    if (links.empty() && is_kernel && overwritten.empty()) {
      rule =
          "A non-atomic read sees only a write that happens-before it. This outcome needs one that "
          "does not, and no execution that keeps the rule has a race.";
      for (const EventId read : reads_of_invisible_writes(x)) {
        links.push_back({x.source[read], read, Kind::reads_from});
      }
    }
    if (links.empty()) {
      rule =
          "A location ends with a write that nothing overwrites, but the write that gives this "
          "final value is overwritten.";
      links = overwritten;
    }
    if (links.size() <= longest_) return;
    longest_ = links.size();
    const Story story(test_, finished, x);
    std::vector<std::string> reasons = {std::string(rule)};
    for (const Link& link : links) reasons.push_back(story.reason_for(link));
    best = story.draw(links, std::move(reasons));
  }

  std::optional<Explanation> best;

 private:
  static constexpr std::size_t most_compared = 500;

  // Whether each location's value is that of a write that is last in modification order.
  bool has_final_writes(const Candidate& finished, const Execution& x,
                        std::vector<Link>& overwritten) const {
    const Structure& s = *x.structure;
    for (std::size_t i = 0; i < state_.size(); ++i) {
      const auto* location = std::get_if<LocationId>(&finished.program->probes[i]);
      if (location == nullptr) continue;
      const EventSet writes = s.at(*location) & s.writes;
      if (writes.empty() && finished.program->memory[index(*location)] == state_[i]) continue;
      EventSet fitting;
      for (const EventId write : writes) {
        const bool has_value =
            finished.terms.value(finished.threads.values(write).written) == state_[i];
        if (has_value && x.modified_after(write).empty()) fitting.insert(write);
      }
      if (fitting.empty()) return false;
      if (fitting.intersects(final_writes(x, *location))) continue;
      const EventId write = fitting.first();
      overwritten = {{write, x.overwritten_by(write).first(), Kind::location_ordered}};
    }
    return true;
  }

  const Test& test_;
  const State& state_;
  std::size_t compared_ = 0;
  std::size_t longest_ = 0;
};

class RaceGoal final : public Goal {
 public:
  RaceGoal(const Test& test, std::span<const Variable> variables)
      : test_(test), filter_(test.filter ? &*test.filter : nullptr), finals_(variables) {}

  bool wants(const Candidate& partial) override {
    if (result) return false;
    finals_.look_at(partial);
    return finals_.may_hold(filter_) &&
           (!partial.threads.have_stopped() || first_race(partial.execution));
  }

  void found(const Candidate& finished) override {
    const auto race = first_race(finished.execution);
    if (!race || !finals_.can_pass(finished, filter_)) return;
    const Story story(test_, finished, finished.execution);
    result = story.draw({{race->first, race->second, Kind::data_race}},
                        story.reasons_for_race(race->first, race->second));
  }

  std::size_t take_step_count() override { return finals_.take_step_count(); }

  std::optional<Explanation> result;

 private:
  const Test& test_;
  const Predicate* filter_;
  FinalStates finals_;
};

Test asking_for(Test test, std::span<const Variable> observed, const State& state) {
  std::vector<Predicate> terms;
  terms.reserve(state.size());
  for (std::size_t i = 0; i < state.size(); ++i) terms.push_back(equals(observed[i], state[i]));
  test.filter = all_of(std::move(terms));
  test.condition.reset();
  return test;
}

}  // namespace
}  // namespace explain

std::optional<Explanation> explain_state(const Test& test, std::span<const Variable> observed,
                                         const State& state, const ModelOptions& options) {
  using model::Enforce;
  const Test asked = explain::asking_for(test, observed, state);
  if (!analyse(asked, observed, options).allowed.empty()) return std::nullopt;

  // An execution that only synchronization rules out tells the most, so those are tried first.
  const model::Program program = model::to_program(asked, observed, options.chains);
  for (const Enforce enforce : {Enforce::all_but_synchronization, Enforce::nothing}) {
    explain::StateGoal goal(test, state);
    try {
      model::search(program, goal, model::Ending::all_threads_end, enforce);
    } catch (const LimitExceeded&) {
      // With no consistency to end it, a loop that retries can run for ever.
      if (!goal.best)
        return Explanation{.reasons = {"No consistent execution gives these values."}};
    }
    if (goal.best) return goal.best;
  }
  return Explanation{.reasons = {"No execution gives these values, whichever write each read "
                                 "takes its value from and in whatever order."}};
}

std::optional<Explanation> explain_race(const Test& test, const ModelOptions& options) {
  const std::vector<Variable> variables = with_judged_variables(test, {});
  explain::RaceGoal goal(test, variables);
  model::search(model::to_program(test, variables, options.chains), goal);
  return goal.result;
}

std::optional<Explanation> explain_hang(const Test& test, const ModelOptions& options) {
  std::optional<Explanation> result;
  model::find_hang(model::to_program(test, {}, options.chains), [&](const model::Candidate& hung) {
    const explain::Story story(test, hung, hung.execution);
    result = story.draw({}, story.reasons_for_hang());
  });
  return result;
}

}  // namespace litmus
