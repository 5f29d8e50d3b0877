#include "compiler/agx/encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "compiler/agx/table.h"

namespace litmus::agx {
namespace {

constexpr Raw long_flag = Raw{1} << long_bit;

Raw first_bytes(Raw raw, unsigned size) { return raw & ((Raw{1} << 8 * size) - 1); }

unsigned size_of(const Form& form, Raw raw) {
  return (raw & long_flag) != 0 ? form.long_size : form.short_size;
}

Raw pack(const Form& form, const Instruction& instruction) {
  Raw raw = form.opcode;
  for (const OperandField& field : form.operands) {
    raw |= field.bits.deposit(field.codec->pack(field.of(instruction)));
  }
  for (const MemberField& field : form.members) raw |= field.bits.deposit(field.get(instruction));
  return raw == first_bytes(raw, form.short_size) ? raw : raw | long_flag;
}

// Sets the members that the form holds, and leaves the others.
void unpack(const Form& form, Raw raw, Instruction& instruction) {
  instruction.op = form.op;
  for (const OperandField& field : form.operands) {
    field.of(instruction) = field.codec->unpack(field.bits.extract(raw));
  }
  for (const MemberField& field : form.members) field.set(instruction, field.bits.extract(raw));
}

bool matches(const Form& form, Raw raw) { return (raw & form.fixed) == form.opcode; }

// The forms that can begin with each byte.
using FirstByteIndex = std::array<std::vector<const Form*>, 256>;

FirstByteIndex index_by_first_byte() {
  FirstByteIndex index;
  for (unsigned byte = 0; byte < index.size(); ++byte) {
    for (const Form& form : forms()) {
      if ((byte & form.fixed) == first_bytes(form.opcode, 1)) index[byte].push_back(&form);
    }
  }
  return index;
}

}  // namespace

void encode(const Instruction& instruction, std::vector<std::uint8_t>& code) {
  for (const Form& form : forms_of(instruction.op)) {
    const Raw raw = pack(form, instruction);
    Instruction read_back = instruction;
    unpack(form, raw, read_back);
    if (!matches(form, raw) || read_back != instruction) continue;
    for (unsigned i = 0; i < size_of(form, raw); ++i) {
      code.push_back(static_cast<std::uint8_t>(raw >> 8 * i));
    }
    return;
  }
  throw Unencodable(fmt::format("no AGX encoding holds `{}`", print(instruction)));
}

std::optional<Decoded> decode(std::span<const std::uint8_t> code, std::size_t offset) {
  static const FirstByteIndex index = index_by_first_byte();
  if (offset >= code.size()) return std::nullopt;

  const std::size_t available = std::min(code.size() - offset, sizeof(Raw));
  Raw window = 0;
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(&window, &code[offset], available);

  for (const Form* form : index[code[offset]]) {
    const unsigned size = size_of(*form, window);
    const Raw raw = first_bytes(window, size);
    if (size > available || !matches(*form, raw)) continue;
    Decoded decoded{.offset = static_cast<std::uint32_t>(offset), .size = size};
    unpack(*form, raw, decoded.instruction);
    if (pack(*form, decoded.instruction) == raw) return decoded;
  }
  return std::nullopt;
}

std::vector<Decoded> decode_program(std::span<const std::uint8_t> code) {
  constexpr std::size_t typical_size = 4;
  std::vector<Decoded> program;
  program.reserve(code.size() / typical_size);
  for (auto next = decode(code); next && next->instruction.op != Op::trap;
       next = decode(code, next->offset + next->size)) {
    program.push_back(*next);
  }
  return program;
}

OrderingCounts count_ordering(std::span<const std::uint8_t> code) {
  OrderingCounts counts;
  for (const Decoded& decoded : decode_program(code)) {
    const Op op = decoded.instruction.op;
    counts.barriers += op == Op::threadgroup_barrier || op == Op::memory_barrier;
    counts.waits += op == Op::wait;
  }
  return counts;
}

}  // namespace litmus::agx
