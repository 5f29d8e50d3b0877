// SPIR-V words as instructions. Nothing here reads past the end, whatever the words are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace litmus::compiler::spirv {

enum class Id : std::uint32_t {};

inline constexpr std::size_t header_words = 5;

class Inst {
 public:
  Inst(spv::Op opcode, std::span<const Word> operands, std::size_t position)
      : opcode_(opcode), operands_(operands), position_(position) {}

  spv::Op opcode() const { return opcode_; }
  std::string name() const;
  std::string disassembly() const;  // which names its enumerants
  std::size_t position() const { return position_; }

  // Operands are counted in words from the one after the opcode.
  std::size_t size() const { return operands_.size(); }
  Word word(std::size_t operand) const;
  Id id(std::size_t operand) const { return Id{word(operand)}; }
  std::span<const Word> from(std::size_t operand) const;
  std::string text(std::size_t operand) const;

  Id result_type() const { return id(0); }
  Id result() const { return id(1); }

 private:
  spv::Op opcode_;
  std::span<const Word> operands_;
  std::size_t position_;
};

// Throws InvalidSpirv.
std::vector<Inst> read_instructions(std::span<const Word> module);

// These throw with no position; whoever walks the instructions adds it.
[[noreturn]] void invalid(const std::string& problem);
[[noreturn]] void unsupported(const std::string& feature);

template <typename Mask>
constexpr bool has_bit(Word bits, Mask bit) {
  return (bits & static_cast<Word>(bit)) != 0;
}

// Refuses the instruction if `bits` has any but the `known` ones.
template <typename... Mask>
void require_known_bits(const Inst& in, Word bits, Mask... known) {
  if ((bits & ~(static_cast<Word>(known) | ...)) != 0) unsupported(in.disassembly());
}

}  // namespace litmus::compiler::spirv
