// The shape of the instruction table. Private to compiler/agx.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/agx/instruction.h"

namespace litmus::agx {

// An instruction's bytes, the first in the low bits.
using Raw = unsigned __int128;

// Where a value's bits lie, from its lowest up.
class Bits {
 public:
  struct Run {
    unsigned first = 0;
    unsigned count = 0;
  };

  Bits(std::initializer_list<Run> runs);

  std::uint32_t extract(Raw raw) const;
  Raw deposit(std::uint32_t value) const;

 private:
  std::array<Run, 5> runs_{};
  unsigned size_ = 0;
};

// How an operand is squeezed into its bits. Neither function checks anything: the encoder and the
// decoder each run the other direction and compare.
struct Codec {
  std::uint32_t (*pack)(const Operand&);
  Operand (*unpack)(std::uint32_t);
  bool is_float = false;
};

namespace codec {
extern const Codec dest, wide_dest, source, integer_source, float_source, half_dest, half_source,
    select_source, number, vector, word, atomic_dest, local_atomic_dest, device_base, device_index,
    local_base, local_index, uniform_half, half_or_number, coordinates, level, heap, state_base,
    state_offset, texture, state_or_half, depth_stencil;
}  // namespace codec

struct OperandField {
  static constexpr int dest_position = -1;

  int position;  // dest_position, or which source
  const Codec* codec;
  Bits bits;

  template <typename I>
  auto& of(I& instruction) const {
    return position == dest_position ? instruction.dest : instruction.src[position];
  }
};

// A member of Instruction other than an operand.
struct MemberField {
  std::uint32_t (*get)(const Instruction&);
  void (*set)(Instruction&, std::uint32_t);
  std::string (*print)(const Instruction&);  // empty where the value goes without saying
  Bits bits;
};

struct Form {
  Op op;
  std::string_view name;
  Raw opcode;  // every bit outside the fields
  // Where the two differ, bit 15 marks the long one, which is used when a later bit is set.
  unsigned short_size;
  unsigned long_size;
  std::vector<OperandField> operands;
  std::vector<MemberField> members;
  Raw fixed = 0;  // the bits outside the fields
};

inline constexpr unsigned long_bit = 15;

// In the order of Op. An operation may have several forms, which differ in operand widths.
std::span<const Form> forms();
std::span<const Form> forms_of(Op op);

}  // namespace litmus::agx
