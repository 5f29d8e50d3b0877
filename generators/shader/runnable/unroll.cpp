// A shader's control barrier must be reached by invocations that run no thread at all, so it cannot
// depend on a thread's registers. Jumps across one are taken here, while their operands are known.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "generators/shader/emit.h"
#include "generators/shader/runnable/control_flow.h"
#include "generators/shader/runnable/steps.h"
#include "litmus/arithmetic.h"
#include "litmus/limits.h"

namespace litmus::generators {
namespace {

// The control barrier that the instruction jumps over, if any.
const Instruction* crossed_barrier(Code code, std::size_t at) {
  if (!code[at].jumps()) return nullptr;
  const std::size_t target = position_of(code, code[at].label);
  const Code crossed = code.first(std::max(at, target)).subspan(std::min(at, target));
  const auto barrier = std::ranges::find(crossed, Opcode::control_barrier, &Instruction::opcode);
  return barrier == crossed.end() ? nullptr : &*barrier;
}

class Unroller {
 public:
  explicit Unroller(const Thread& thread) : thread_(thread), code_(thread.instructions) {
    for (const auto& [id, value] : thread.initial_registers) registers_[id] = value;
    std::vector<Instruction> without_crossings = thread.instructions;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (crossed_barrier(code_, at)) without_crossings[at].opcode = Opcode::compute;
    }
    std::size_t at = 0;
    for (const Code piece : split_into_pieces(without_crossings)) {
      pieces_[at] = piece.size();
      at += piece.size();
    }
  }

  std::vector<Instruction> unroll() && {
    for (std::size_t at = 0; at < code_.size();) {
      const std::size_t size = pieces_.at(at);
      if (size == 1 && crossed_barrier(code_, at)) {
        at = follow(at);
        continue;
      }
      for (std::size_t i = at; i < at + size; ++i) {
        if (crossed_barrier(code_, i)) refuse(i);
      }
      copy(code_.subspan(at, size));
      at += size;
    }
    return std::move(out_);
  }

 private:
  [[noreturn]] void refuse(std::size_t jump) const {
    throw Unsupported(fmt::format(
        "a jump in P{} crosses control barrier {} and depends on memory, so only part of the "
        "workgroup may reach the barrier",
        thread_.number, index(crossed_barrier(code_, jump)->barrier)));
  }

  std::optional<Value> known(const Operand& operand) const {
    if (const auto* value = std::get_if<Value>(&operand)) return *value;
    const auto entry = registers_.find(std::get<RegisterId>(operand));
    return entry == registers_.end() ? 0 : entry->second;
  }

  std::size_t follow(std::size_t at) {
    if (++jumps_followed_ + out_.size() > limits::instructions) {
      throw Unsupported(
          fmt::format("a loop in P{} holds a control barrier, and is longer than {} "
                      "instructions when unrolled",
                      thread_.number, limits::instructions));
    }
    const Instruction& jump = code_[at];
    if (jump.opcode == Opcode::branch) {
      const std::optional<Value> left = known(jump.value);
      const std::optional<Value> right = known(jump.second);
      if (!left || !right) refuse(at);
      if (!compare(jump.comparison, *left, *right)) return at + 1;
    }
    // The label may also begin or end a piece whose own jumps use it.
    std::size_t target = position_of(code_, jump.label);
    while (target < code_.size() && !pieces_.contains(target)) {
      if (code_[target++].opcode != Opcode::label) refuse(at);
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

  const Thread& thread_;
  Code code_;
  std::map<std::size_t, std::size_t> pieces_;  // the size of each, by its position
  std::map<RegisterId, std::optional<Value>> registers_;
  std::vector<Instruction> out_;
  std::uint32_t next_label_ = 0;
  std::size_t jumps_followed_ = 0;
};

}  // namespace

void unroll_around_control_barriers(Test& test) {
  for (Thread& thread : test.threads) {
    for (std::size_t at = 0; at < thread.instructions.size(); ++at) {
      if (!crossed_barrier(thread.instructions, at)) continue;
      thread.instructions = Unroller(thread).unroll();
      break;
    }
  }
}

}  // namespace litmus::generators
