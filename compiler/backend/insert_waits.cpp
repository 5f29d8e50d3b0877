// A wait goes as late as it can: before an instruction that touches a register whose value is in
// flight, before an access that would overfill its slot, and before a barrier, which covers only
// what has been waited for. An earlier one would hide weak behaviour that the source allows.
//
// The scoreboard belongs to the whole SIMD-group, and a block with no active lane waits for
// nothing. So a block starts with whatever any block since its dominator left in flight. A block
// in a loop leaves nothing, so that no iteration inherits from the one before.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>

#include "compiler/backend/machine.h"

namespace litmus::compiler {
namespace {

using Halves = std::bitset<agx::register_halves>;

// How many neighbouring registers a source names.
unsigned source_length(const agx::Instruction& in, std::size_t source) {
  switch (in.op) {
    case agx::Op::store:
    case agx::Op::local_store: return source == 2 ? std::popcount(in.mask) : 1;
    case agx::Op::atomic:
    case agx::Op::local_atomic:
      return source == 2 && in.atomic == agx::AtomicOp::compare_exchange ? 2 : 1;
    case agx::Op::image_write:
      if (source == 4) return 4;
      [[fallthrough]];
    case agx::Op::image_load: return source == 2 ? 2 : 1;
    default: return 1;
  }
}

void add_halves(Halves& halves, const agx::Operand& operand, unsigned length) {
  if (!operand.is_register()) return;
  for (unsigned i = 0; i < length * agx::halves(operand.width); ++i) halves.set(operand.value + i);
}

Halves written_by(const agx::Instruction& in) {
  Halves written;
  add_halves(written, in.dest, std::popcount(in.mask));
  return written;
}

Halves touched_by(const agx::Instruction& in) {
  Halves touched = written_by(in);
  for (std::size_t i = 0; i < in.src.size(); ++i)
    add_halves(touched, in.src[i], source_length(in, i));
  return touched;
}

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
    for (std::uint8_t i = 0; i < agx::wait_slots; ++i) {
      if (slots_[i].results.any() && (slots_[i].results & touched_by(in)).any()) wait(i, code);
    }
    if (is_asynchronous(in)) {
      in.slot = choose_slot(in);
      if (slots_[in.slot].pending == agx::max_pending_per_slot) wait(in.slot, code);
      slots_[in.slot].results |= written_by(in);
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
