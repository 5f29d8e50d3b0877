#include "harness/execute/interpreter/search/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/interpreter/limits.h"
#include "harness/execute/interpreter/search/narrate.h"

namespace litmus::interpreter {

Search::Search(Environment& environment, std::span<const agx::Address> watched,
               Reductions reductions, Order order)
    : machine_(environment, reductions),
      scheduler_(machine_, reductions),
      order_(order),
      looks_for_weaker_states_(reductions == Reductions::on && machine_.program().has_loop()) {
  watched_.reserve(watched.size());
  for (const agx::Address address : watched) watched_.push_back(machine_.watch(address));
}

Exploration Search::run() {
  for (attempt(); machine_.words().outdated(); attempt()) {
    constexpr std::size_t worth_scouting = 100;
    if (states_.size() > worth_scouting) scout(states_.size());
  }

  Exploration result{.states = states_.size()};
  result.outcomes.reserve(outcomes_.size());
  for (const auto& [outcome, link] : outcomes_) result.outcomes.push_back(outcome);
  if (fault_) {
    result.fault = fault_;
    result.fault->trace = replay(fault_link_);
  } else if (const std::optional<Spin> spin = spins_.find()) {
    result.fault = describe(*spin);
  }
  return result;
}

// Gives up as soon as it learns that the words were classified wrongly.
void Search::attempt() {
  states_ = {};
  weaker_states_ = {};
  links_.clear();
  stack_.clear();
  outcomes_.clear();
  spins_ = {};
  fault_.reset();

  visit(scheduler_.start(), {});
  for (StateId expanded = 0; expanded < states_.size(); ++expanded) {
    if (fault_ || machine_.words().outdated()) return;
    const StateId id = order_ == Order::depth_first ? stack_.back() : expanded;
    stack_.pop_back();
    expand(id);
  }
}

// Depth first, an access on a late branch is found only after all that comes before it, and each
// such find costs the whole attempt. Random executions find most of them much sooner. This goes on
// until that many steps in a row have found none.
void Search::scout(std::size_t steps) {
  constexpr std::size_t longest_execution = 1000;
  for (std::size_t left = steps; left > 0;) {
    current_ = scheduler_.start();
    for (std::size_t taken = 0; taken < longest_execution && left > 0; ++taken) {
      --left;
      if (machine_.words().outdated()) break;
      scheduler_.choose(current_, choices_);
      if (choices_.steps.empty()) break;
      spend_on_steps(1);
      scheduler_.take(current_, choices_.steps[random_() % choices_.steps.size()]);
    }
    if (machine_.words().outdated()) left = steps;
  }
}

void Search::spend_on_steps(std::size_t steps) const {
  machine_.work().spend(steps * (40 + current_.size_in_bytes() / 12));
}

void Search::expand(StateId id) {
  const bool may_spin = machine_.program().has_loop();
  states_.read(id, current_);
  scheduler_.choose(current_, choices_);
  if (may_spin) spins_.add_state(id, choices_.able);
  if (choices_.idling.any()) spins_.add_step(id, choices_.idling);
  if (choices_.able.none()) {
    fault_ = {.kind = Finding::Kind::deadlock, .what = "deadlock: no SIMD-group can go on"};
    fault_link_ = links_[id];
  }
  spend_on_steps(1 + choices_.steps.size());
  for (const Step step : choices_.steps) {
    next_ = current_;
    const GroupSet& moved = scheduler_.take(next_, step);
    const std::optional<StateId> reached = visit(next_, {id, step});
    check_size();
    if (fault_) return;
    if (may_spin && reached &&
        (step.move != Move::none ||
         machine_.memory().can_recur(current_, step.access, step.chosen))) {
      spins_.add_step(*reached, moved | choices_.twins);
    }
  }
}

std::optional<StateId> Search::visit(const State& state, const Link& link) {
  if (Machine::has_ended(state)) {
    outcome_.clear();
    for (const WordId word : watched_)
      outcome_.push_back(machine_.memory().last_value(state, word));
    outcomes_.try_emplace(outcome_, link);
    if (outcomes_.size() > max_outcomes) {
      throw CutOff(fmt::format("search cut off after {} outcomes", max_outcomes));
    }
    return std::nullopt;
  }
  if (looks_for_weaker_states_) {
    machine_.work().spend(20 + state.size_in_bytes() / 24);
    if (const auto weaker = weaker_states_.find(state)) return weaker;
  }
  const auto [id, is_new] = states_.insert(state);
  if (is_new) {
    if (looks_for_weaker_states_) weaker_states_.add(id);
    links_.push_back(link);
    stack_.push_back(id);
    fault_ = machine_.fault(state);
    fault_link_ = link;
  }
  return id;
}

// An outcome is copied on its way to the verdict.
void Search::check_size() const {
  const std::size_t outcome_bytes = 256 + 4 * watched_.size() * sizeof(std::uint32_t);
  const std::size_t bytes = states_.size_in_bytes() + weaker_states_.size_in_bytes() +
                            spins_.size_in_bytes() + links_.capacity() * sizeof(Link) +
                            outcomes_.size() * outcome_bytes;
  if (bytes <= max_state_bytes) return;
  throw CutOff(fmt::format("search cut off after {} states and {} outcomes, which fill {} MB",
                           states_.size(), outcomes_.size(), max_state_bytes >> 20));
}

Trace Search::replay(Link link) {
  std::vector<Step> steps;
  for (; link.parent; link = links_[*link.parent]) steps.push_back(link.step);
  std::reverse(steps.begin(), steps.end());

  std::vector<TraceEntry> log;
  machine_.record_into(&log);
  State state = scheduler_.start();
  for (const Step step : steps) scheduler_.take(state, step);
  machine_.record_into(nullptr);
  return narrate(machine_, log);
}

Finding Search::describe(const Spin& spin) {
  const unsigned group = spin.group;
  states_.read(spin.state, current_);
  const std::uint32_t offset = machine_.paths()[current_.groups[group].at].offset;
  Finding fault{
      .kind = Finding::Kind::hang,
      .what = fmt::format("a spin that can never end: {} keeps coming back to {}",
                          machine_.grid().describe(group), machine_.program().describe(offset)),
      .trace = replay(links_[spin.state])};
  fault.trace.push_back(machine_.grid().describe(group) + " goes round its loop for ever");
  return fault;
}

Trace Search::trace_to(const Outcome& outcome) {
  const auto found = outcomes_.find(outcome);
  return found == outcomes_.end() ? Trace{} : replay(found->second);
}

}  // namespace litmus::interpreter
