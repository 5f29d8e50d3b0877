// A shader's control barrier must be reached by invocations that run no thread at all, and so have
// no thread's registers. Jumps across one are taken here, while their operands are known.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "generators/shader/runnable/steps.h"
#include "litmus/arithmetic.h"
#include "litmus/control_flow.h"
#include "litmus/limits.h"

namespace litmus::generators {
namespace {

class Unroller {
 public:
  explicit Unroller(Thread& thread) : thread_(thread), code_(thread.instructions), flow_(code_) {}

  SkipReason unroll() && {
    std::vector<Instruction> without_crossings = thread_.instructions;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const Code crossed = flow_.crossed_by(at);
      const auto barrier =
          std::ranges::find(crossed, Opcode::control_barrier, &Instruction::opcode);
      if (barrier == crossed.end()) continue;
      crossings_[at] = barrier->barrier;
      without_crossings[at].opcode = Opcode::compute;
    }
    if (crossings_.empty()) return std::nullopt;
    for (const Code piece : ControlFlow(without_crossings).pieces()) {
      pieces_[piece.data() - without_crossings.data()] = piece.size();
    }
    for (const auto& [id, value] : thread_.initial_registers) registers_[id] = value;
    return run();
  }

 private:
  SkipReason run() {
    for (std::size_t jumps = 0, at = 0; at < code_.size();) {
      const std::size_t size = pieces_.at(at);
      const auto crossing = crossings_.lower_bound(at);
      if (crossing == crossings_.end() || crossing->first >= at + size) {
        copy(code_.subspan(at, size));
        at += size;
      } else if (size == 1 && ++jumps + out_.size() > limits::instructions) {
        return fmt::format(
            "a loop in P{} holds a control barrier, and is longer than {} instructions when "
            "unrolled",
            thread_.number, limits::instructions);
      } else if (const auto next = size == 1 ? follow(at) : std::nullopt) {
        at = *next;
      } else {
        return fmt::format("a jump in P{} crosses control barrier {} and depends on memory",
                           thread_.number, index(crossing->second));
      }
    }
    thread_.instructions = std::move(out_);
    return std::nullopt;
  }

  std::optional<Value> known(const Operand& operand) const {
    if (const auto* value = std::get_if<Value>(&operand)) return *value;
    const auto entry = registers_.find(std::get<RegisterId>(operand));
    return entry == registers_.end() ? 0 : entry->second;
  }

  // The piece that comes after the jump, if that is known.
  std::optional<std::size_t> follow(std::size_t at) const {
    const Instruction& jump = code_[at];
    if (jump.opcode == Opcode::branch) {
      const std::optional<Value> left = known(jump.value);
      const std::optional<Value> right = known(jump.second);
      if (!left || !right) return std::nullopt;
      if (!compare(jump.comparison, *left, *right)) return at + 1;
    }
    // The label may also begin or end a piece whose own jumps use it.
    std::size_t target = flow_.target(at);
    while (target < code_.size() && !pieces_.contains(target)) {
      if (code_[target++].opcode != Opcode::label) return std::nullopt;
    }
    return target;
  }

  void copy(Code piece) {
    if (piece.size() == 1 && piece.front().opcode == Opcode::label) return;
    std::map<LabelId, LabelId> labels;
    for (Instruction each : piece) {
      if (each.jumps() || each.opcode == Opcode::label) {
        each.label = labels.try_emplace(each.label, LabelId{next_label_++}).first->second;
      }
      if (each.assigns(each.result)) {
        const std::optional<Value> left = known(each.value);
        const std::optional<Value> right = known(each.second);
        const bool is_known = piece.size() == 1 && !each.reads() && left && right;
        registers_[each.result] =
            is_known ? std::optional(apply(each.op, *left, *right)) : std::nullopt;
      }
      out_.push_back(each);
    }
  }

  Thread& thread_;
  Code code_;
  ControlFlow flow_;
  std::map<std::size_t, BarrierId> crossings_;  // the first barrier that each jump crosses
  std::map<std::size_t, std::size_t> pieces_;   // the size of each, by its position
  std::map<RegisterId, std::optional<Value>> registers_;
  std::vector<Instruction> out_;
  std::uint32_t next_label_ = 0;
};

}  // namespace

SkipReason unroll_around_control_barriers(Thread& thread) { return Unroller(thread).unroll(); }

}  // namespace litmus::generators
