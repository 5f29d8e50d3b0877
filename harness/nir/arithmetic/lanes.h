// One intrinsic that works across a subgroup, on its way to steps.
#pragma once

#include "harness/nir/arithmetic/operations.h"

namespace litmus::nir::arithmetic {

// Throws Unknown where the instruction lacks what is asked of it.
struct Lanes {
  script::Emitter& emitter;
  const Instruction& instruction;
  std::span<const Vector> sources;
  Register lane;
  std::uint32_t size;

  const Vector& source(std::size_t index) const;
  Register scalar(std::size_t index) const { return source(index).components.front(); }
  std::string_view attribute(std::string_view name) const;
  // Those in an attribute's value, with their signs.
  std::vector<int> numbers(std::string_view name, std::size_t count) const;

  Register number(std::uint64_t bits) const { return emitter.constant({bits}); }
  // On 32-bit integers.
  Register operator()(std::string_view name, Register a, Register b = operational::zero,
                      Register c = operational::zero) const {
    return apply(emitter, name, {32, 32}, a, b, c);
  }

  // SPIR-V's subgroup instruction.
  Registers as(spv::Op opcode, const std::vector<Vector>& operands,
               std::vector<std::uint32_t> literals = {}, bool of_floats = false) const;
  // Source 0 as the given lane has it.
  Registers shuffled(Register from) const;
  // With the instruction's `reduction_op`.
  Registers reduced(const Vector& values, spv::GroupOperation operation,
                    std::uint32_t cluster = 0) const;
};

script::Computed lower_makers_lanes(const Lanes& x);

}  // namespace litmus::nir::arithmetic
