// The part of Machine that runs one invocation's code.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

using Kind = Step::Kind;

// A step that touches only registers, with an exact index if it has one.
inline void calculate(const Step& step, Scalar* registers) {
  const Scalar& a = registers[index(step.operands[0])];
  const Scalar& b = registers[index(step.operands[1])];
  const Scalar& c = registers[index(step.operands[2])];
  Scalar& result = registers[index(step.result)];
  if (step.kind == Kind::compute) {
    result = step.apply(a, b, c);
  } else if (step.kind == Kind::select) {
    Scalar value = a.bits != 0 ? b : c;
    if (!a.is_exact() && b != c) {
      value = {value.bits, any_value, std::max({a.unwritten, b.unwritten, c.unwritten})};
    }
    result = value;
  } else if (step.kind == Kind::get) {
    result = a.bits < step.length ? registers[index(step.array) + a.bits] : Scalar{};
  } else if (a.bits < step.length) {
    registers[index(step.array) + a.bits] = b;
  }
}

void restore(Prepared& code, const Invocation& invocation) {
  const std::vector<Register>& live = code.liveness.before(invocation.step);
  for (std::size_t i = 0; i < live.size(); ++i)
    code.registers[index(live[i])] = invocation.registers[i];
}

std::uint64_t digest_lap(Prepared& code, StepId step, std::uint64_t effect) {
  for (const Register id : code.liveness.before(step))
    effect = mix(effect, code.registers[index(id)]);
  return effect;
}

}  // namespace

void Machine::suspend(Actor& actor, Invocation::Status status) {
  const std::vector<Register>& live = actor.code.liveness.before(actor.self.step);
  std::vector<Scalar>& saved = actor.self.registers;
  if (live.size() > saved.capacity()) {
    account(actor.state, &actor.workgroup, (live.size() - saved.capacity()) * sizeof(Scalar));
    saved.reserve(live.size());
  }
  saved.resize(live.size());
  for (std::size_t i = 0; i < live.size(); ++i) saved[i] = actor.code.registers[index(live[i])];
  actor.self.status = status;
  budget_.spend(6 + live.size() / 2);
}

Machine::Turn Machine::end_own_lap(Actor& actor) {
  Invocation& self = actor.self;
  budget_.spend(2 + actor.code.liveness.before(self.step).size() / 2);
  const Turn turn = end_lap(self.laps, self.step, digest_lap(actor.code, self.step, self.effect),
                            actor.state, chooser_ == actor.id);
  if (turn == Turn::waits) suspend(actor, Invocation::Status::spins);
  return turn;
}

// A step that others can see, or that waits for them.
Machine::Turn Machine::stop_at_step(Actor& actor) {
  Invocation& self = actor.self;
  const Step& step = actor.step();
  notes_.outcomes.reached[actor.state.dispatch][self.step] = true;
  for (std::size_t i = 0; i < self.operands.size(); ++i) {
    self.operands[i] = actor.code.registers[index(step.operands[i])];
  }
  if (step.kind == Kind::fence) {
    budget_.spend(10 + 8 * self.knowledge.size());
    heed(actor.code.synchronization.fence(
             {actor.id, &self.knowledge, &actor.code.operation(self.step, false)}),
         actor.site());
    return Turn::goes_on;
  }
  if (!step.accesses_memory()) {
    suspend(actor, Invocation::Status::gathers);
    return Turn::waits;
  }
  require_exact(actor, self.operands[0]);
  self.status = Invocation::Status::ready;
  if (access(actor, nullptr)) {
    if (step.result != zero) actor.code.registers[index(step.result)] = self.operands[0];
    return Turn::goes_on;
  }
  const Turn turn = actor.code.liveness.is_in_loop(self.step) ? end_own_lap(actor) : Turn::goes_on;
  if (turn != Turn::goes_on) return turn;
  suspend(actor, Invocation::Status::chooses);
  return Turn::waits;
}

// False if it made a futile lap.
bool Machine::run(Snapshot& state, Workgroup& workgroup, std::uint32_t local) {
  Actor actor = actor_in(state, workgroup, local);
  Invocation& self = actor.self;
  Prepared& code = actor.code;
  Scalar* const registers = code.registers.data();
  restore(code, self);
  StepId at = self.step;
  if (self.status == Invocation::Status::has_result) {
    if (const Register result = code.steps[at++].result; result != zero) {
      registers[index(result)] = self.operands[0];
    }
  }
  for (std::uint64_t work = 1;; ++work) {
    const Step& step = code.steps[at];
    if (step.kind <= Kind::select) {
      if (code.liveness.is_result_used(at)) calculate(step, registers);
      ++at;
      continue;
    }
    self.step = at++;
    budget_.spend(std::exchange(work, 0));
    const Scalar& a = registers[index(step.operands[0])];
    Turn turn = Turn::goes_on;
    switch (step.kind) {
      case Kind::get:
      case Kind::set:
        if (!code.liveness.is_result_used(self.step)) break;
        require_exact(actor, a);
        calculate(step, registers);
        break;
      case Kind::check:
        require_exact(actor, a);
        if (const std::uint64_t bound = registers[index(step.operands[1])].bits; a.bits >= bound) {
          note(notes_.outcomes.stray, {{actor.site()}, a.bits, bound});
        }
        break;
      case Kind::branch:
        require_exact(actor, a);
        if (a.bits == 0) break;
        [[fallthrough]];
      case Kind::jump:
        at = step.target;
        if (at <= self.step) turn = end_own_lap(actor);
        break;
      case Kind::unreachable: note(notes_.outcomes.unreachable, actor.site()); [[fallthrough]];
      case Kind::end:
        if (!workgroup.first_end) workgroup.first_end = actor.site();
        workgroup.members[local] = {};
        ++state.progress;
        return true;
      default: turn = stop_at_step(actor);
    }
    if (turn != Turn::goes_on) return turn == Turn::waits;
  }
}

// Whether reading that value would bring the invocation back to this step as it is now, with
// nothing done on the way. It spares copying the state for the commonest kind of futile lap.
bool Machine::is_plainly_futile(const Snapshot& state, const Invocation& chooser,
                                const Scalar& read) {
  Prepared& code = prepared_[state.dispatch];
  if (!code.liveness.is_in_loop(chooser.step)) return false;
  Scalar* const registers = code.registers.data();
  restore(code, chooser);
  const std::uint64_t before = digest_lap(code, chooser.step, 0);
  if (const Register result = code.steps[chooser.step].result; result != zero)
    registers[index(result)] = read;
  constexpr unsigned patience = 200;
  StepId at = chooser.step + 1;
  for (unsigned taken = 0; taken < patience && at != chooser.step; ++taken) {
    budget_.spend(1);
    const Step& step = code.steps[at];
    const Scalar& a = registers[index(step.operands[0])];
    if (step.kind <= Kind::select) {
      if (code.liveness.is_result_used(at)) calculate(step, registers);
      ++at;
    } else if (step.kind == Kind::jump || (step.kind == Kind::branch && a.is_exact())) {
      at = step.kind == Kind::jump || a.bits != 0 ? step.target : at + 1;
    } else if (step.kind == Kind::fence || (step.kind == Kind::check && a.is_exact() &&
                                            a.bits < registers[index(step.operands[1])].bits)) {
      ++at;
    } else {
      return false;
    }
  }
  budget_.spend(8 + 2 * chooser.registers.size());
  return at == chooser.step && digest_lap(code, at, 0) == before;
}

}  // namespace litmus::operational
