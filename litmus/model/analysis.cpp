#include "litmus/model/analysis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "litmus/format/format.h"
#include "litmus/search/final_states.h"
#include "litmus/search/outcomes.h"
#include "litmus/search/pruning.h"
#include "litmus/search/search.h"

namespace litmus {
namespace {

using namespace model;

// Counted as Khronos' Alloy model counts: a race in each direction, and a head as its own member.
Value count(const Execution& x, Expectation::Count::Of what) {
  const Structure& s = *x.structure;
  std::size_t total = 0;
  switch (what) {
    case Expectation::Count::Of::races:
      for (const EventId access : s.accesses) total += races_of(x, access).size();
      break;
    case Expectation::Count::Of::release_sequence_pairs:
      for (const EventId head : s.releases & s.writes)
        total += release_sequences(x, Progress::finished)[head].size();
      break;
    case Expectation::Count::Of::initial_reads:
    case Expectation::Count::Of::reads_from:
      for (const EventId read : s.reads) {
        const bool is_initial = x.source[read] == initial_value;
        total += is_initial == (what == Expectation::Count::Of::initial_reads) ? 1 : 0;
      }
      break;
  }
  return static_cast<Value>(total);
}

class ExpectationGoal final : public Goal {
 public:
  ExpectationGoal(const Test& test, std::span<const Variable> variables,
                  const Expectation& expectation)
      : filter_(test.filter ? &*test.filter : nullptr),
        expectation_(expectation),
        finals_(variables) {}

  bool wants(const Candidate& partial) override {
    finals_.look_at(partial);
    return !is_met && finals_.may_hold(filter_);
  }

  void found(const Candidate& finished) override {
    for (const auto& [what, comparison, value] : expectation_.counts) {
      if (!compare(comparison, count(finished.execution, what), value)) return;
    }
    is_met = finals_.can_pass(finished, filter_);
  }

  std::size_t take_step_count() override { return finals_.take_step_count(); }

  bool is_met = false;

 private:
  const Predicate* filter_;
  const Expectation& expectation_;
  FinalStates finals_;
};

}  // namespace

Analysis analyse(const Test& test, std::span<const Variable> observed, const ModelOptions& options,
                 Races races) {
  const std::vector<Variable> variables = with_judged_variables(test, observed);
  Outcomes outcomes = find_outcomes(to_program(test, variables, options.chains),
                                    {.listed = observed.size(),
                                     .variables = variables,
                                     .filter = test.filter ? &*test.filter : nullptr,
                                     .condition = test.condition ? &*test.condition : nullptr,
                                     .wants_unfiltered_race = races == Races::also_unfiltered});
  Analysis analysis{.allowed = std::move(outcomes.states),
                    .allowed_is_cut = outcomes.is_cut,
                    .is_partial = outcomes.is_partial,
                    .has_thin_air = outcomes.has_thin_air,
                    .condition_holds = outcomes.condition_holds,
                    .races_unfiltered = outcomes.races_unfiltered};
  if (outcomes.race) {
    auto [first, second] = *outcomes.race;
    if (second.thread < first.thread) std::swap(first, second);
    analysis.race = {write_instruction(test, first.thread, first.origin),
                     write_instruction(test, second.thread, second.origin)};
  }
  std::vector<std::string> waits;
  for (const auto& [kind, thread, at] : outcomes.hang) {
    const Thread& waiting = test.threads[index(thread)];
    waits.push_back(at ? fmt::format("P{} {} `{}`", waiting.number,
                                     kind == Wait::Kind::at_barrier ? "waits at" : "repeats",
                                     write_instruction(test, waiting.instructions[at->origin]))
                       : fmt::format("P{} loops", waiting.number));
  }
  if (!waits.empty()) analysis.hang = fmt::to_string(fmt::join(waits, " and "));
  return analysis;
}

bool may_spin_forever(const Test& test, const ModelOptions& options) {
  return may_hang(to_program(test, {}, options.chains));
}

bool meets(const Test& test, const Expectation& expectation) {
  const std::vector<Variable> variables = with_judged_variables(test, {});
  ExpectationGoal goal(test, variables, expectation);
  search(to_program(test, variables, expectation.chains), goal, Ending::all_threads_end,
         expectation.consistent ? Enforce::everything : Enforce::nothing);
  return goal.is_met == expectation.satisfiable;
}

}  // namespace litmus
