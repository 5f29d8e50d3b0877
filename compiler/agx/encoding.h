// Instructions to bytes, and back, and to text. All three follow the one table in table.cpp.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/agx/instruction.h"

namespace litmus::agx {

// An operand or a member that the instruction's encoding cannot hold.
struct Unencodable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Appends the instruction. A jump always has 6 bytes, whatever its target.
void encode(const Instruction& instruction, std::vector<std::uint8_t>& code);

struct Decoded {
  Instruction instruction;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

// Nothing unless the instruction encodes to exactly these bytes, so no bit is ever ignored.
std::optional<Decoded> decode(std::span<const std::uint8_t> code, std::size_t offset = 0);

// From the start to the first trap (padding), the end, or the first bytes that do not decode.
std::vector<Decoded> decode_program(std::span<const std::uint8_t> code);

std::string_view name(Op op);
std::string print(const Instruction& instruction);

// Offset, bytes and text, with no newline. Bytes that do not decode are shown as unknown.
std::string print_at(std::span<const std::uint8_t> code, std::size_t offset);

// A line an instruction.
std::string disassemble(std::span<const std::uint8_t> code);

struct OrderingCounts {
  std::uint32_t barriers = 0;  // execution barriers and barrier words
  std::uint32_t waits = 0;
};

OrderingCounts count_ordering(std::span<const std::uint8_t> code);

}  // namespace litmus::agx
