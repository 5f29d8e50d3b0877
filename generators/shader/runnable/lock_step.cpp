// A subgroup runs its threads' branches one after the other, so a thread that spins on a later one
// never ends. Whether it does depends on values (a ticket lock is fine), so the test is tried out:
// in each order of its roles, under a fixed sample of sequentially consistent schedules.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "generators/shader/emit.h"
#include "generators/shader/runnable/control_flow.h"
#include "generators/shader/runnable/steps.h"
#include "generators/shader/runnable/usage.h"
#include "litmus/arithmetic.h"

namespace litmus::generators {
namespace {

constexpr unsigned schedules_per_order = 32;
constexpr unsigned turns_until_stuck = 2000;
constexpr unsigned longest_turn = 16;

struct Lane {
  const Thread* thread = nullptr;
  bool is_helper = false;
  std::map<RegisterId, Value> registers;
  std::size_t next = 0;

  bool has_ended() const { return next == thread->instructions.size(); }
  const Instruction& instruction() const { return thread->instructions[next]; }
  bool can_step() const { return !has_ended() && instruction().opcode != Opcode::control_barrier; }
  bool shares(const Lane& other, Scope scope) const {
    return share_instance(thread->placement, other.thread->placement, scope);
  }
  Value read(const Operand& operand) {
    const auto* value = std::get_if<Value>(&operand);
    return value ? *value : registers[std::get<RegisterId>(operand)];
  }
};

class LockStepRun {
 public:
  LockStepRun(const Test& test, const RoleOrder& order) : test_(test) {
    for (const Location& location : test.locations) memory_.push_back(location.initial);
    for (const Role& role : order) {
      for (const ThreadId id : role) {
        const Thread& thread = test.threads[index(id)];
        lanes_.push_back({&thread,
                          thread.starts_as_helper,
                          {thread.initial_registers.begin(), thread.initial_registers.end()}});
      }
    }
  }

  // A thread that never ends, and one of its subgroup that it keeps from running.
  std::optional<std::pair<const Thread*, const Thread*>> find_stuck(std::minstd_rand& random) {
    for (unsigned turn = 0; turn < turns_until_stuck; ++turn) {
      if (std::ranges::all_of(lanes_, &Lane::has_ended)) return std::nullopt;
      Lane& member = lanes_[random() % lanes_.size()];
      for (auto steps = 1 + random() % longest_turn; steps > 0; --steps) step_subgroup_of(member);
    }
    for (const Lane& waiting : lanes_) {
      const Lane* running = active_beside(waiting);
      if (waiting.can_step() && running != &waiting) return {{running->thread, waiting.thread}};
    }
    return std::nullopt;
  }

 private:
  Lane* active_beside(const Lane& member) {
    const auto active = std::ranges::find_if(lanes_, [&](const Lane& lane) {
      return lane.shares(member, Scope::subgroup) && lane.can_step();
    });
    return active == lanes_.end() ? nullptr : &*active;
  }

  void step_subgroup_of(const Lane& member) {
    if (Lane* active = active_beside(member)) {
      step(*active);
    } else if (!member.has_ended()) {
      pass_barrier(member, member.instruction().execution_scope);
    }
  }

  void pass_barrier(const Lane& member, Scope gathers) {
    const auto is_late = [&](const Lane& lane) {
      return lane.shares(member, gathers) &&
             (lane.can_step() || lane.instruction().execution_scope != gathers);
    };
    if (std::ranges::any_of(lanes_, is_late)) return;
    for (Lane& lane : lanes_) lane.next += lane.shares(member, gathers) ? 1 : 0;
  }

  void step(Lane& lane) {
    const Instruction& instruction = lane.instruction();
    const Value value = lane.read(instruction.value);
    const Value second = lane.read(instruction.second);
    ++lane.next;
    if (instruction.accesses_memory()) {
      Value& word = memory_[index(location_of(test_, instruction))];
      if (instruction.reads()) lane.registers[instruction.result] = word;
      const bool fails = instruction.op == Operator::compare_exchange && word != second;
      if (instruction.writes() && !fails && !lane.is_helper) {
        word = instruction.reads() ? apply(instruction.op, word, value) : value;
      }
    } else if (instruction.opcode == Opcode::compute) {
      lane.registers[instruction.result] = apply(instruction.op, value, second);
    } else if (instruction.opcode == Opcode::demote) {
      lane.is_helper = true;
    } else if (instruction.opcode == Opcode::jump ||
               (jumps(instruction) && compare(instruction.comparison, value, second))) {
      lane.next = position_of(lane.thread->instructions, instruction.label);
    }
  }

  const Test& test_;
  std::vector<Lane> lanes_;
  std::vector<Value> memory_;
};

bool loops_beside_another(const Test& test, const Thread& thread) {
  const auto is_beside = [&](const Thread& other) {
    return share_instance(thread.placement, other.placement, Scope::subgroup);
  };
  return std::ranges::count_if(test.threads, is_beside) > 1 && has_loop(thread.instructions);
}

}  // namespace

void refuse_spins_within_a_subgroup(const Test& test) {
  const auto is_at_risk = [&](const Thread& thread) { return loops_beside_another(test, thread); };
  if (std::ranges::none_of(test.threads, is_at_risk)) return;

  std::minstd_rand random;
  for (const RoleOrder& order : role_orders(test)) {
    for (unsigned i = 0; i < schedules_per_order; ++i) {
      if (const auto stuck = LockStepRun(test, order).find_stuck(random)) {
        throw Unsupported(fmt::format(
            "P{} spins on P{}, which is in the same subgroup and cannot run until the spin ends",
            stuck->first->number, stuck->second->number));
      }
    }
  }
}

}  // namespace litmus::generators
