// Machine code, decoded once, with what the lanes need to know of each instruction.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/agx/encoding.h"

namespace litmus::interpreter {

using RegisterSet = std::bitset<agx::register_halves>;

// These rely on the order of agx::Op.
constexpr bool is_register_only(agx::Op op) { return op <= agx::Op::reduce; }
constexpr bool changes_mask(agx::Op op) {
  return op >= agx::Op::if_icmp && op <= agx::Op::pop_exec;
}
constexpr bool is_jump(agx::Op op) { return op == agx::Op::jmp_any || op == agx::Op::jmp_none; }
constexpr bool reads_other_lanes(agx::Op op) {
  return op == agx::Op::shuffle || op == agx::Op::funary;
}

struct Line : agx::Decoded {
  RegisterSet read;
  RegisterSet written;
  RegisterSet touched;  // read or written
};

class DecodedProgram {
 public:
  DecodedProgram(std::span<const std::uint8_t> code, std::string name);

  // Undecided past the last instruction that decodes.
  const Line& line(unsigned index) const {
    if (index >= lines_.size()) ran_off_the_end();
    return lines_[index];
  }
  std::span<const Line> lines() const { return lines_; }
  std::optional<unsigned> find_target(const Line& jump) const;
  unsigned target_of(const Line& jump) const;

  // The last offset from which the code can come to this one: the end of the loops round it.
  std::uint32_t reachable_until(std::uint32_t offset) const;
  // Whether every way to this line comes straight from the whole of a device barrier.
  bool follows_device_barrier(unsigned index) const;
  const RegisterSet& read_across_lanes() const { return read_across_lanes_; }

  unsigned register_halves() const { return register_halves_; }
  bool reads_threadgroup_position() const { return reads_threadgroup_position_; }
  bool has_loop() const { return !loops_.empty(); }

  // "`wait a` (3800) at offset 0x24 of the program"
  std::string describe(std::uint32_t offset) const;
  std::string text_at(std::uint32_t offset) const;
  [[noreturn]] void not_modelled(const Line& line, std::string_view what) const;

 private:
  struct Loop {
    std::int64_t first = 0;
    std::uint32_t last = 0;
  };

  void note_jump(const Line& jump);
  [[noreturn]] void ran_off_the_end() const;
  std::uint32_t end_offset() const;

  std::span<const std::uint8_t> code_;
  std::string name_;
  std::vector<Line> lines_;
  unsigned register_halves_ = 1;
  bool reads_threadgroup_position_ = false;
  RegisterSet read_across_lanes_;
  std::vector<Loop> loops_;  // in order, and merged where they overlap
  std::vector<std::int64_t> jump_targets_;
};

}  // namespace litmus::interpreter
