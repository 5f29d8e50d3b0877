// The part of Threads that recognises futile iterations.
#include <algorithm>
#include <utility>

#include "litmus/search/threads.h"

namespace litmus::model {

void Threads::reach_label(Runner& runner, Terms& terms) {
  const std::vector<Flow::Loop>& loops = flow_->loops();
  const auto found = std::find_if(loops.begin(), loops.end(), [&](const Flow::Loop& loop) {
    return loop.thread == runner.thread && loop.head == runner.step;
  });
  step_count_ += loops.size();
  if (found == loops.end()) {
    ++runner.step;
    return;
  }

  const std::size_t loop = found - loops.begin();
  Visit& visit = visits_[loop];
  if (visit.time != 0) {
    if (!runner.condition) runner.condition = futility(runner, loop, terms);
    const std::optional<bool> was_futile = take_condition(runner, terms, Status::undecided);
    if (!was_futile) return;
    runner.status = *was_futile ? after_futile_iteration(runner, visit)
                                : after_useful_iteration(runner, loop, terms);
  }
  ++runner.laps;
  visit.time = ++time_;
  visit.first_event = events_.size();
  for (std::size_t i = 0; i < found->carried.size(); ++i) {
    registers_[visit.first_saved + i] = register_of(runner, found->carried[i]);
  }
  step_count_ += found->carried.size();
  ++runner.step;
}

Term Threads::futility(const Runner& runner, std::size_t loop, Terms& terms) {
  const Visit& visit = visits_[loop];
  const EventSet iteration = runner.events - EventSet::below(visit.first_event);
  for (const EventId id : iteration) {
    const Opcode opcode = events_[id].opcode;
    if (opcode == Opcode::store || opcode == Opcode::control_barrier) return {0};
  }

  Term all_equal{1};
  const auto require_equal = [&](Term before, Term after) {
    if (terms.value(all_equal) == 0) return;
    const Term equal = terms.apply(Function::of(Comparison::equal), {before, after});
    if (terms.value(all_equal) == 1 || terms.value(equal) == 0) {
      all_equal = equal;
    } else if (terms.value(equal) != 1) {
      all_equal = terms.apply(Function::of(Operator::bit_and), {all_equal, equal});
    }
  };
  const std::vector<RegisterId>& carried = flow_->loops()[loop].carried;
  for (std::size_t i = 0; i < carried.size(); ++i) {
    require_equal(registers_[visit.first_saved + i], register_of(runner, carried[i]));
  }
  for (const EventId id : iteration) {
    if (events_[id].writes()) require_equal(values_[id].read, values_[id].written);
  }
  return all_equal;
}

// Like `futility`, but by the values known now.
bool Threads::is_back_at(const Visit& visit, const Runner& runner, std::size_t loop,
                         const Terms& terms) {
  const auto same = [&](Term a, Term b) {
    return terms.value(a) && terms.value(a) == terms.value(b);
  };
  const std::vector<RegisterId>& carried = flow_->loops()[loop].carried;
  for (std::size_t i = 0; i < carried.size(); ++i) {
    if (!same(registers_[visit.first_saved + i], register_of(runner, carried[i]))) return false;
  }
  for (const EventId id : runner.events - EventSet::below(visit.first_event)) {
    const Event& event = events_[id];
    if (event.opcode == Opcode::store || event.opcode == Opcode::control_barrier) return false;
    if (event.writes() && !same(values_[id].read, values_[id].written)) return false;
  }
  return true;
}

// Writes that race have no order, so a spin may read them by turns and never repeat its last state.
Threads::Status Threads::after_useful_iteration(Runner& runner, std::size_t loop,
                                                const Terms& terms) {
  Visit last = visits_[loop];
  if (!may_race_since(last, runner)) return Status::paused;
  step_count_ += earlier_visits_.size();
  for (const auto& [its_loop, visit] : earlier_visits_) {
    if (its_loop == loop && is_back_at(visit, runner, loop, terms))
      return after_futile_iteration(runner, visit);
  }
  const std::size_t first_saved = std::exchange(last.first_saved, registers_.size());
  for (std::size_t i = 0; i < flow_->loops()[loop].carried.size(); ++i) {
    registers_.push_back(Term(registers_[first_saved + i]));
  }
  earlier_visits_.emplace_back(loop, last);
  return Status::paused;
}

bool Threads::may_race_since(const Visit& visit, const Runner& runner) const {
  for (const EventId id : runner.events - EventSet::below(visit.first_event)) {
    if (events_[id].accesses_memory() && flow_->may_race(events_[id].location)) return true;
  }
  return false;
}

Threads::Status Threads::after_futile_iteration(Runner& runner, Visit start) {
  const EventSet iteration = runner.events - EventSet::below(start.first_event);
  if (ending_ == Ending::some_thread_is_stuck) {
    // A weak compare-exchange does not fail spuriously for ever.
    if (runner.last_free_jump >= start.time) return Status::abandoned;
    spinning_ |= iteration;
    runner.stuck_as = Wait::Kind::spins;
    return Status::stuck;
  }

  bool may_race = false;
  for (const EventId id : iteration) {
    if (!events_[id].accesses_memory() || !flow_->may_race(events_[id].location)) continue;
    may_race = true;
    futile_iteration_wrote_ = futile_iteration_wrote_ || events_[id].writes();
  }
  // An iteration of an outer loop is needed for the sake of the inner one that it holds.
  const bool holds_another = runner.last_futile_start > start.time;
  if (!holds_another) ++futile_iterations_;
  if (!may_race || futile_iterations_ > (futile_iteration_wrote_ ? 2U : 1U)) {
    return Status::abandoned;
  }

  // Inner loops start afresh, or they would count this same iteration again.
  runner.last_futile_start = start.time;
  std::erase_if(earlier_visits_, [&](const auto& earlier) {
    return flow_->loops()[earlier.first].thread == runner.thread;
  });
  for (std::size_t other = 0; other < visits_.size(); ++other) {
    const bool is_own = flow_->loops()[other].thread == runner.thread;
    if (is_own && visits_[other].time > start.time) visits_[other].time = 0;
  }
  return Status::paused;
}

}  // namespace litmus::model
