#include "litmus/search/by_running.h"

#include <algorithm>

#include "litmus/operational/from_program.h"
#include "litmus/variables.h"

namespace litmus::model {
namespace {

// A quarter of a shader's, since the axiomatic search may take its own time as well.
constexpr std::size_t most_running_steps = limits::workload_steps / 4;

void judge_states(const std::set<operational::State>& endings, const Question& question,
                  Outcomes& outcomes) {
  std::set<State> listed;
  std::array<bool, 2> is_seen{};
  for (const operational::State& ending : endings) {
    State state;
    for (const operational::Scalar& value : ending) state.push_back(static_cast<Value>(value.bits));
    if (question.filter != nullptr && !holds(*question.filter, question.variables, state)) continue;
    const bool is_first_on_its_side =
        question.condition != nullptr &&
        !std::exchange(
            is_seen[holds(question.condition->predicate, question.variables, state) ? 1 : 0], true);
    state.resize(question.listed);
    if (listed.contains(state) || std::ranges::binary_search(question.known, state)) continue;
    outcomes.is_cut |= (listed.size() + 1) * question.listed > limits::listed_values;
    if (!outcomes.is_cut || is_first_on_its_side) listed.insert(std::move(state));
  }
  outcomes.states.assign(listed.begin(), listed.end());
  if (question.condition == nullptr) return;
  const Quantifier quantifier = question.condition->quantifier;
  outcomes.condition_holds =
      is_seen[quantifier == Quantifier::for_all ? 0 : 1] == (quantifier == Quantifier::exists);
}

}  // namespace

std::optional<Outcomes> find_outcomes_by_running(const Program& program, const Question& question,
                                                 AtARace at_a_race) try {
  const std::optional<operational::ProgramWorkload> converted = operational::to_workload(program);
  if (!converted) return std::nullopt;
  const operational::Outcomes found =
      explore(converted->workload, {.watched = converted->probes,
                                    .looks_past_races = at_a_race != AtARace::stop,
                                    .most_steps = most_running_steps});
  if (found.race && question.filter != nullptr) return std::nullopt;

  const std::vector<operational::Step>& steps = converted->workload.dispatches.front().code.steps;
  const auto event_at = [&](const operational::Site& site) {
    return Event{steps[site.step].operation, converted->threads[site.invocation]};
  };
  Outcomes outcomes{.is_partial = !found.is_complete || found.divergence || found.stray};
  if (found.race)
    outcomes.race = {event_at(found.race->first.site), event_at(found.race->second.site)};
  outcomes.races_unfiltered = found.race.has_value();
  if (found.stray) outcomes.stray_access = event_at(found.stray->access.site);
  if (found.divergence) {
    const Event barrier = event_at(found.divergence->waiting);
    outcomes.hang.push_back({Wait::Kind::at_barrier, barrier.thread, barrier});
  }
  for (const operational::Site& site : found.hang) {
    const Event spin = event_at(site);
    outcomes.hang.push_back({Wait::Kind::spins, spin.thread});
    if (steps[site.step].accesses_memory()) outcomes.hang.back().at = spin;
  }
  if (!found.divergence) judge_states(found.states, question, outcomes);
  outcomes.is_cut |= outcomes.is_partial;
  return outcomes;
} catch (const operational::Undecided&) {
  return std::nullopt;
} catch (const LimitExceeded&) {
  return std::nullopt;
}

bool may_have_thin_air(const Program& program) {
  const auto passes_a_value_on = [](const Agent& agent) {
    const Operation* read = nullptr;
    bool depends = false;
    for (const Step& step : agent.steps) {
      const Operation& operation = step.operation;
      if (operation.is_barrier() && operation.semantics.acquires()) read = nullptr;
      const bool uses_a_value =
          step.kind == Step::Kind::branch ||
          (step.accesses_memory() && std::holds_alternative<RegisterId>(step.operands[0]));
      depends = read != nullptr && (depends || uses_a_value);
      if (!step.accesses_memory()) continue;
      if (operation.writes() && depends && read->location != operation.location &&
          !operation.semantics.releases())
        return true;
      if (operation.reads() && !operation.semantics.acquires() && read == nullptr)
        read = &operation;
    }
    return false;
  };
  return std::ranges::count_if(program.agents, passes_a_value_on) > 1;
}

}  // namespace litmus::model
