// A wait goes as late as it can: before an instruction that touches a register whose value is in
// flight, before an access that would overfill its slot, and before a barrier, which covers only
// what has been waited for. An earlier one would hide weak behaviour that the source allows.
//
// The scoreboard belongs to the whole SIMD-group, and a block with no active lane waits for
// nothing. So a block starts with whatever any block since its dominator left in flight. A block
// in a loop leaves nothing, so that no iteration inherits from the one before.
#include <algorithm>
#include <array>
#include <bitset>

#include "compiler/backend/machine.h"

namespace litmus::compiler {
namespace {

using Halves = std::bitset<agx::register_halves>;

class Scoreboard {
 public:
  void inherit(const Scoreboard& other) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].results |= other.slots_[i].results;
      slots_[i].pending = std::max(slots_[i].pending, other.slots_[i].pending);
    }
  }

  void issue(agx::Instruction in, std::vector<agx::Instruction>& code) {
    if (in.op == agx::Op::threadgroup_barrier ||
        (in.op == agx::Op::memory_barrier && in.barrier == agx::BarrierWord::threadgroup)) {
      drain(code);
    }
    Halves touched;
    Halves written;
    for_each_register(in, [&](const agx::Operand& operand, Word halves) {
      for (Word i = 0; i < halves; ++i)
        (&operand == &in.dest ? written : touched).set(operand.value + i);
    });
    touched |= written;
    for (std::uint8_t i = 0; i < agx::wait_slots; ++i) {
      if ((slots_[i].results & touched).any()) wait(i, code);
    }
    if (is_asynchronous(in)) {
      in.slot = choose_slot(in);
      if (slots_[in.slot].pending == agx::max_pending_per_slot) wait(in.slot, code);
      slots_[in.slot].results |= written;
      ++slots_[in.slot].pending;
    }
    code.push_back(in);
  }

  void drain(std::vector<agx::Instruction>& code) {
    for (std::uint8_t i = 0; i < agx::wait_slots; ++i) {
      if (slots_[i].pending != 0) wait(i, code);
    }
  }

 private:
  struct Slot {
    Halves results;
    unsigned pending = 0;
  };

  // Stores keep to the second slot, so that a wait for a result seldom waits for one.
  std::uint8_t choose_slot(const agx::Instruction& in) const {
    return in.dest.is_none() || (slots_[0].pending != 0 && slots_[1].pending == 0) ? 1 : 0;
  }

  void wait(std::uint8_t which, std::vector<agx::Instruction>& code) {
    code.push_back({.op = agx::Op::wait, .slot = which});
    slots_[which] = {};
  }

  std::array<Slot, agx::wait_slots> slots_;
};

}  // namespace

void insert_waits(MachineShader& shader) {
  std::vector<Scoreboard> left_by(shader.blocks.size());
  std::vector<agx::Instruction> code;
  for (std::size_t position = 0; position < shader.blocks.size(); ++position) {
    MachineBlock& block = shader.blocks[position];
    if (block.repeats_from) continue;
    Scoreboard& scoreboard = left_by[position];
    for (std::size_t earlier = block.dominator; earlier < position; ++earlier) {
      scoreboard.inherit(left_by[earlier]);
    }
    code.clear();
    for (const agx::Instruction& in : block.instructions) scoreboard.issue(in, code);
    if (block.in_loop) scoreboard.drain(code);
    block.instructions.swap(code);
  }
  shader.has_waits = true;
}

}  // namespace litmus::compiler
