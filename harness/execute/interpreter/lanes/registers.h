// The registers of one SIMD-group.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compiler/agx/instruction.h"
#include "harness/execute/interpreter/group_event.h"

namespace litmus::interpreter {

// Thrown by the lanes, which do not know their place in the program, and reported with that place.
struct NotModelled {
  const char* what;
};

constexpr unsigned bits_in(agx::Width width) { return 16 * agx::halves(width); }

constexpr std::int64_t sign_extended(std::uint64_t value, agx::Width width) {
  const unsigned spare = 64 - bits_in(width);
  return static_cast<std::int64_t>(value << spare) >> spare;
}

// The operand that follows this one in a vector.
constexpr agx::Operand element(agx::Operand first, unsigned index) {
  first.value += index * agx::halves(first.width);
  return first;
}

class Registers {
 public:
  using Row = std::array<std::uint16_t, agx::simd_width>;

  Registers(unsigned halves, const std::uint16_t* uniforms) : uniforms_(uniforms) {
    Row poisoned;
    poisoned.fill(static_cast<std::uint16_t>(poison));
    rows_.assign(halves, poisoned);
  }

  // Zero-extended.
  std::uint64_t read(const agx::Operand& operand, unsigned lane) const {
    if (operand.is_register()) {
      return gather(operand, [&](unsigned half) { return rows_[half][lane]; });
    }
    if (operand.is_uniform())
      return gather(operand, [&](unsigned half) { return uniforms_[half]; });
    return operand.value;
  }

  // Sign-extended if the operand asks for it.
  std::uint64_t read_extended(const agx::Operand& operand, unsigned lane) const {
    const std::uint64_t value = read(operand, lane);
    return operand.sign_extend ? sign_extended(value, operand.width) : value;
  }

  void write(const agx::Operand& operand, unsigned lane, std::uint64_t value) {
    for (unsigned i = 0; i < agx::halves(operand.width); ++i) {
      rows_[operand.value + i][lane] = static_cast<std::uint16_t>(value >> 16 * i);
    }
  }

  // r0l: how many levels deep each lane is switched off.
  Row& depths() { return rows_.front(); }
  const std::vector<Row>& rows() const { return rows_; }

  bool operator==(const Registers&) const = default;

 private:
  template <typename Half>
  static std::uint64_t gather(const agx::Operand& operand, Half half) {
    const unsigned first = operand.value;
    std::uint64_t value = half(first);
    if (operand.width == agx::Width::b16) return value;
    value |= std::uint64_t{half(first + 1)} << 16;
    if (operand.width == agx::Width::b32) return value;
    return value | std::uint64_t{half(first + 2)} << 32 | std::uint64_t{half(first + 3)} << 48;
  }

  std::vector<Row> rows_;
  const std::uint16_t* uniforms_;
};

}  // namespace litmus::interpreter
