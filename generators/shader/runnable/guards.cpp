// A guard stands after the last assignment of the registers that it tests, and fails only when a
// conjunct of the filter does. So it leaves every execution that passes the filter as it was.
#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "generators/shader/runnable/steps.h"
#include "litmus/control_flow.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

// In one thread. What the others would have kept from racing is left to the filter.
constexpr std::size_t most_guards = 64;

// A conjunct of the filter that names only one thread's registers.
struct Assumption {
  const Predicate* predicate = nullptr;
  std::size_t decided_at = 0;  // just after the last assignment of any of them
};

void collect_assumptions(const Predicate& predicate, ThreadId thread, Code code,
                         std::vector<Assumption>& assumptions) {
  if (predicate.kind == Predicate::Kind::all_of) {
    for (const Predicate& each : predicate.operands) {
      collect_assumptions(each, thread, code, assumptions);
    }
    return;
  }
  std::vector<Variable> variables;
  collect_variables(predicate, variables);
  std::size_t decided_at = 0;
  for (const Variable& variable : variables) {
    const auto* named = std::get_if<ThreadRegister>(&variable);
    if (!named || named->thread != thread) return;
    for (std::size_t i = decided_at; i < code.size(); ++i) {
      if (code[i].assigns(named->id)) decided_at = i + 1;
    }
  }
  if (decided_at != 0 && assumptions.size() < most_guards) {
    assumptions.push_back({&predicate, decided_at});
  }
}

class GuardWriter {
 public:
  GuardWriter(const Test& test, const Thread& thread) : test_(test) {
    for (const Thread& other : test.threads) {
      if (&other == &thread || !has_loop(other)) continue;
      for (const Instruction& each : other.instructions) {
        if (each.reads()) awaited_.insert(test.location_of(each));
      }
    }
    for (const Instruction& each : thread.instructions) {
      if (each.opcode == Opcode::label) next_label_ = std::max(next_label_, index(each.label) + 1);
    }
  }

  std::vector<Instruction> guard(Code code, const Assumption& assumption) {
    std::optional<LabelId> open;
    for (const Code piece : ControlFlow(code).pieces()) {
      const bool is_decided = piece.data() >= code.data() + assumption.decided_at;
      if (!is_decided || must_run(piece)) {
        if (open) place(*std::exchange(open, {}));
      } else if (!open) {
        open = new_label();
        jump_if(*assumption.predicate, false, *open);
      }
      out_.insert(out_.end(), piece.begin(), piece.end());
    }
    if (open) place(*open);
    return std::exchange(out_, {});
  }

 private:
  // Skipping a control barrier, or a write that another thread's loop may wait for, would hang.
  bool must_run(Code piece) const {
    const Opcode first = piece.front().opcode;
    if (first == Opcode::call_begin || first == Opcode::call_end) return true;
    return std::ranges::any_of(piece, [&](const Instruction& each) {
      return each.opcode == Opcode::control_barrier ||
             (each.writes() && awaited_.contains(test_.location_of(each)));
    });
  }

  LabelId new_label() { return static_cast<LabelId>(next_label_++); }
  void place(LabelId label) { out_.push_back({.opcode = Opcode::label, .label = label}); }

  static Operand operand(const Predicate::Term& term) {
    if (const auto* value = std::get_if<Value>(&term)) return *value;
    return std::get<ThreadRegister>(std::get<Variable>(term)).id;
  }

  void jump_if(const Predicate& predicate, bool outcome, LabelId target) {
    using Kind = Predicate::Kind;
    if (predicate.kind == Kind::compare) {
      out_.push_back({.opcode = Opcode::branch,
                      .comparison = outcome ? predicate.comparison : negated(predicate.comparison),
                      .value = operand(predicate.left),
                      .second = operand(predicate.right),
                      .label = target});
    } else if (predicate.kind == Kind::negation) {
      jump_if(predicate.operands.front(), !outcome, target);
    } else if ((predicate.kind == Kind::any_of) == outcome) {
      for (const Predicate& each : predicate.operands) jump_if(each, outcome, target);
    } else {
      const LabelId otherwise = new_label();
      for (const Predicate& each : predicate.operands) jump_if(each, !outcome, otherwise);
      out_.push_back({.opcode = Opcode::jump, .label = target});
      place(otherwise);
    }
  }

  const Test& test_;
  std::set<LocationId> awaited_;
  std::size_t next_label_ = 0;
  std::vector<Instruction> out_;
};

}  // namespace

void guard_assumptions(Test& test) {
  if (!test.filter) return;

  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    Thread& thread = test.threads[i];
    std::vector<Assumption> assumptions;
    collect_assumptions(*test.filter, static_cast<ThreadId>(i), thread.instructions, assumptions);
    // The latest first, so that it moves no position that an earlier one needs.
    std::ranges::stable_sort(assumptions, std::greater{}, &Assumption::decided_at);
    GuardWriter writer(test, thread);
    for (const Assumption& each : assumptions) {
      thread.instructions = writer.guard(thread.instructions, each);
    }
  }
}

}  // namespace litmus::generators
