#include "litmus/search/threads.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace litmus::model {

Threads::Threads(const Program& program, const Flow& flow, Ending ending)
    : program_(&program), flow_(&flow), ending_(ending) {
  runners_.reserve(program.agents.size());
  std::size_t step_count = 0;
  for (const Agent& agent : program.agents) {
    runners_.push_back({.thread = static_cast<ThreadId>(runners_.size()),
                        .first_register = static_cast<std::uint32_t>(registers_.size())});
    for (const Value initial : agent.registers) registers_.push_back({initial});
    step_count += agent.steps.size();
  }
  events_.reserve(std::min(step_count, limits::events));
  for (const Flow::Loop& loop : flow.loops()) {
    visits_.push_back({.first_saved = static_cast<std::uint32_t>(registers_.size())});
    registers_.resize(registers_.size() + loop.carried.size());
  }
}

const Step& Threads::step_of(const Runner& runner) const {
  return program_->agents[index(runner.thread)].steps[runner.step];
}

Term& Threads::register_of(const Runner& runner, RegisterId id) {
  return registers_[runner.first_register + index(id)];
}

Terms::Operands Threads::operands_of(const Runner& runner, const Step& step) {
  Terms::Operands terms;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto* id = std::get_if<RegisterId>(&step.operands[i]);
    terms[i] = id != nullptr ? register_of(runner, *id) : Term{std::get<Value>(step.operands[i])};
  }
  return terms;
}

bool Threads::advance(Terms& terms) {
  // A barrier can release threads that this round has passed.
  for (bool progressed = true; progressed;) {
    progressed = false;
    for (Runner& runner : runners_) {
      if (runner.condition && terms.value(*runner.condition)) runner.status = Status::running;
      for (; runner.status == Status::running; ++step_count_) {
        run_step(runner, terms);
        progressed = true;
      }
      if (runner.status == Status::abandoned) return false;
    }
  }
  return true;
}

std::optional<bool> Threads::take_condition(Runner& runner, const Terms& terms, Status waiting) {
  const std::optional<Value> value = terms.value(*runner.condition);
  if (!value) {
    runner.status = waiting;
    return std::nullopt;
  }
  runner.condition.reset();
  return *value != 0;
}

void Threads::run_step(Runner& runner, Terms& terms) {
  const Step& step = step_of(runner);
  if (step.accesses_memory() && !step.has_fixed_address() && !locate(runner, terms)) return;
  switch (step.kind) {
    case Step::Kind::perform: perform(runner, terms); break;
    case Step::Kind::compare_exchange: compare_exchange(runner, terms); break;
    case Step::Kind::label: reach_label(runner, terms); break;
    case Step::Kind::jump: runner.step = step.target; break;
    case Step::Kind::end: runner.status = Status::ended; break;
    case Step::Kind::compute:
      register_of(runner, step.result) = terms.apply(step.function, operands_of(runner, step));
      ++runner.step;
      break;
    case Step::Kind::branch: branch(runner, terms); break;
  }
}

void Threads::branch(Runner& runner, Terms& terms) {
  const Step& step = step_of(runner);
  if (!runner.condition) {
    runner.condition = step.is_free_choice ? terms.unknown()
                                           : terms.apply(step.function, operands_of(runner, step));
  }
  const std::optional<bool> taken =
      take_condition(runner, terms, step.is_free_choice ? Status::choosing : Status::undecided);
  if (!taken) return;
  if (*taken && step.is_free_choice) runner.last_free_jump = time_;
  runner.step = *taken ? step.target : runner.step + 1;
}

// An address that is not known yet is like a branch: it is compared with one element after another,
// and the search either learns it or assumes each answer in turn. False if the thread cannot go on.
bool Threads::locate(Runner& runner, Terms& terms) {
  if (runner.is_located) return true;
  const Step& step = step_of(runner);
  const Term address = operands_of(runner, step)[2];
  for (; !terms.value(address) && runner.element < step.extent; ++runner.element) {
    const Term element{static_cast<Value>(runner.element)};
    if (!runner.condition)
      runner.condition = terms.apply(Function::of(Comparison::equal), {address, element});
    if (!take_condition(runner, terms, Status::undecided)) return false;
  }
  runner.condition.reset();
  runner.element = terms.value(address).value_or(step.extent);
  runner.is_located = runner.element < step.extent;
  if (runner.is_located) return true;
  runner.stuck_as = Wait::Kind::strays;
  runner.status = ending_ == Ending::all_threads_end ? Status::abandoned : Status::stuck;
  return false;
}

void Threads::add_event(Runner& runner, Term written) {
  if (events_.size() == limits::events) {
    throw LimitExceeded(fmt::format(
        "an execution has more than {} events{}", limits::events,
        visits_.empty() ? "" : "; a loop that counts or writes as it waits has no bound"));
  }
  runner.events.insert(events_.size());
  Event& event = events_.emplace_back(Event{step_of(runner).operation, runner.thread});
  event.location =
      static_cast<LocationId>(index(event.location) + std::exchange(runner.element, 0));
  values_.push_back({.written = written});
  runner.is_located = false;
  ++runner.step;
}

void Threads::add_read(Runner& runner, Term read, Term written, Terms& terms) {
  register_of(runner, step_of(runner).result) = read;
  terms.name_reader(read, events_.size());
  add_event(runner, written);
  values_.back().read = read;
}

void Threads::perform(Runner& runner, Terms& terms) {
  const Step& step = step_of(runner);
  const Term value = operands_of(runner, step)[0];
  if (step.operation.opcode == Opcode::control_barrier) {
    reach_barrier(runner);
  } else if (step.operation.reads()) {
    const Term read = terms.unknown();
    add_read(runner, read,
             step.operation.writes() ? terms.apply(step.function, {read, value}) : Term{}, terms);
  } else {
    add_event(runner, value);
  }
}

void Threads::compare_exchange(Runner& runner, Terms& terms) {
  const Step& step = step_of(runner);
  const Terms::Operands operands = operands_of(runner, step);
  if (!runner.condition) {
    runner.exchanged = terms.unknown();
    runner.condition =
        terms.apply(Function::of(Comparison::equal), {runner.exchanged, operands[1]});
  }
  const std::optional<bool> succeeds = take_condition(runner, terms, Status::choosing);
  if (!succeeds) return;
  add_read(runner, runner.exchanged, *succeeds ? operands[0] : Term{}, terms);
  if (*succeeds) return;
  events_.back().opcode = Opcode::load;
  events_.back().semantics = step.unequal;
}

void Threads::reach_barrier(Runner& runner) {
  runner.status = Status::at_barrier;
  const BarrierId barrier = step_of(runner).operation.barrier;
  const auto is_gathered = [&](const Runner& other) {
    return flow_->gathers(barrier, runner.thread, other.thread);
  };
  for (const Runner& other : runners_) {
    const bool has_arrived =
        other.status == Status::at_barrier && step_of(other).operation.barrier == barrier;
    if (!has_arrived && is_gathered(other)) return;
  }
  const auto instance = static_cast<BarrierId>(events_.size());
  for (Runner& other : runners_) {
    if (!is_gathered(other)) continue;
    add_event(other);
    events_.back().barrier = instance;
    other.status = Status::running;
  }
}

bool Threads::resume_paused() {
  bool resumed = false;
  for (Runner& runner : runners_) {
    if (runner.status != Status::paused) continue;
    runner.status = Status::running;
    resumed = true;
  }
  return resumed;
}

std::optional<Term> Threads::open_choice() const {
  for (const Runner& runner : runners_) {
    if (runner.status == Status::choosing) return runner.condition;
  }
  return std::nullopt;
}

void Threads::open_conditions(std::vector<Term>& conditions) const {
  conditions.clear();
  std::size_t least_progress = std::numeric_limits<std::size_t>::max();
  for (const Runner& runner : runners_) {
    if (runner.status != Status::undecided) continue;
    conditions.push_back(*runner.condition);
    const std::size_t progress = runner.events.size() + runner.laps;
    if (progress >= least_progress) continue;
    least_progress = progress;
    std::swap(conditions.front(), conditions.back());
  }
}

bool Threads::strand_at_barriers() {
  bool stranded = false;
  for (Runner& runner : runners_) {
    if (runner.status != Status::at_barrier) continue;
    runner.status = ending_ == Ending::all_threads_end ? Status::abandoned : Status::stuck;
    stranded = true;
  }
  return stranded;
}

bool Threads::have_stopped() const {
  return std::all_of(runners_.begin(), runners_.end(),
                     [](const Runner& runner) { return runner.status >= Status::ended; });
}

bool Threads::some_are_stuck() const {
  return std::any_of(runners_.begin(), runners_.end(),
                     [](const Runner& runner) { return runner.status == Status::stuck; });
}

std::vector<Wait> Threads::waits() const {
  std::vector<Wait> waits;
  for (const Runner& runner : runners_) {
    if (runner.status != Status::stuck) continue;
    Wait& wait = waits.emplace_back(Wait{runner.stuck_as, runner.thread});
    if (wait.kind != Wait::Kind::spins) wait.at = step_of(runner).operation;
    if (runner.events.intersects(spinning_)) wait.at = events_[(runner.events & spinning_).first()];
  }
  return waits;
}

bool Threads::may_yet_write(ThreadId thread, const Flow::Path& path) const {
  const Runner& runner = runners_[index(thread)];
  return runner.status < Status::ended && flow_->may_write(thread, runner.step, path);
}

std::optional<Term> Threads::final_value(const ThreadRegister& held) const {
  const Runner& runner = runners_[index(held.thread)];
  if (runner.status != Status::ended) return std::nullopt;
  return registers_[runner.first_register + index(held.id)];
}

std::size_t Threads::take_step_count() { return std::exchange(step_count_, 0); }

}  // namespace litmus::model
