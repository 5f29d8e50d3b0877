// Machine code, decoded once, with what the lanes need to know of each instruction.
#pragma once

#include <bitset>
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

struct Line : agx::Decoded {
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
  unsigned target_of(const Line& jump) const;

  unsigned register_halves() const { return register_halves_; }
  bool has_loop() const { return has_loop_; }

  // "`wait a` (3800) at offset 0x24 of the program"
  std::string describe(std::uint32_t offset) const;
  std::string text_at(std::uint32_t offset) const;
  [[noreturn]] void not_modelled(const Line& line, std::string_view what) const;

 private:
  [[noreturn]] void ran_off_the_end() const;
  std::uint32_t end_offset() const;

  std::span<const std::uint8_t> code_;
  std::string name_;
  std::vector<Line> lines_;
  unsigned register_halves_ = 1;
  bool has_loop_ = false;
};

}  // namespace litmus::interpreter
