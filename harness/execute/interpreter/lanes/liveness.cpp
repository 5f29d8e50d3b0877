// A write under a mask leaves the other lanes as they were, so this follows one lane through the
// masks, taking every condition both ways.
#include "harness/execute/interpreter/lanes/liveness.h"

#include <map>
#include <vector>

namespace litmus::interpreter {
namespace {

using agx::Op;
using Depths = std::vector<unsigned>;

constexpr unsigned deepest_followed = 1024;

Depths depths_after_mask_change(const agx::Instruction& instruction, unsigned depth) {
  const unsigned nest = instruction.nest;
  switch (instruction.op) {
    case Op::if_icmp:
    case Op::if_fcmp: return depth == 0 ? Depths{0, 1} : Depths{depth + nest};
    case Op::else_icmp:
    case Op::else_fcmp: return depth == 1 ? Depths{0, 1} : Depths{depth == 0 ? nest : depth};
    case Op::while_icmp:
    case Op::while_fcmp: return depth < nest ? Depths{0, nest} : Depths{depth};
    default: return {depth > nest ? depth - nest : 0};
  }
}

// For an instruction that writes r0l. Empty if that is not known.
Depths depths_written(const agx::Instruction& instruction, unsigned depth) {
  const auto& sources = instruction.src;
  if (instruction.op == Op::mov_imm) return {sources[0].value & 0xffff};
  if (instruction.op != Op::icmpsel && instruction.op != Op::fcmpsel) return {};
  Depths depths;
  for (const agx::Operand& source : {sources[2], sources[3]}) {
    if (!source.is_immediate() && (!source.is_register() || source.value != 0)) return {};
    depths.push_back(source.is_immediate() ? source.value & 0xffff : depth);
  }
  return depths;
}

class LaneWalk {
 public:
  explicit LaneWalk(const DecodedProgram& program) : program_(program) {}

  bool finds_a_read(LanePosition from, const RegisterSet& halves) {
    reach(from, halves);
    while (!open_.empty()) {
      const auto [at, held] = open_.back();
      open_.pop_back();
      if (at.line >= program_.lines().size() || !passes(at, held)) return true;
    }
    return false;
  }

 private:
  void reach(LanePosition at, RegisterSet held) {
    RegisterSet& seen = seen_[at];
    held &= ~seen;
    seen |= held;
    if (held.any()) open_.emplace_back(at, held);
  }

  // False if the line may read one of them, or the lane cannot be followed past it.
  bool passes(LanePosition at, RegisterSet held) {
    const Line& line = program_.line(at.line);
    const agx::Instruction& instruction = line.instruction;
    const Op op = instruction.op;
    const bool reads_idle_lanes = reads_other_lanes(op) || changes_mask(op);
    if ((at.is_active || reads_idle_lanes) && (line.read & held).any()) return false;

    const unsigned next = at.line + 1;
    if (op == Op::stop) {
      // Other lanes may go on, and read this one's registers.
      if (next == program_.lines().size()) return true;
      if (at.is_active) return (program_.read_across_lanes() & held).none();
    } else if (is_jump(op)) {
      const std::optional<unsigned> target = program_.find_target(line);
      if (!target) return false;
      if (!at.is_active || op == Op::jmp_any) reach({*target, at.is_active, at.depth}, held);
      if (at.is_active && op == Op::jmp_any) return true;
    } else if (changes_mask(op)) {
      for (const unsigned depth : depths_after_mask_change(instruction, at.depth)) {
        if (depth > deepest_followed) return false;
        reach({next, depth == 0, static_cast<std::uint16_t>(depth)}, held);
      }
      return true;
    } else if (at.is_active) {
      held &= ~line.written;
      if (line.written[0]) {
        const Depths depths = depths_written(instruction, at.depth);
        for (const unsigned depth : depths)
          reach({next, true, static_cast<std::uint16_t>(depth)}, held);
        return !depths.empty();
      }
    }
    reach({next, at.is_active, at.depth}, held);
    return true;
  }

  const DecodedProgram& program_;
  std::map<LanePosition, RegisterSet> seen_;
  std::vector<std::pair<LanePosition, RegisterSet>> open_;
};

}  // namespace

bool may_be_read(const DecodedProgram& program, LanePosition from, const RegisterSet& halves) {
  return halves[0] || LaneWalk(program).finds_a_read(from, halves);
}

}  // namespace litmus::interpreter
