// What the families of instructions share as they are lowered.
#pragma once

#include <functional>

#include "harness/script/arithmetic/functions.h"

namespace litmus::script::arithmetic {

using Registers = std::vector<Register>;

// One instruction on its way to steps.
struct Instance {
  Emitter& emitter;
  const Computation& computation;

  const Registers& operand(std::size_t index) const {
    return computation.operands[index].registers;
  }
  ScalarType operand_type(std::size_t index = 0) const { return computation.operands[index].type; }
  const Shape& result(std::size_t index = 0) const { return computation.results[index]; }
  Format operand_format() const { return format_of(operand_type(), computation.precision); }
  Format result_format() const { return format_of(result().type, computation.precision); }

  Register constant(std::uint64_t bits) const { return emitter.constant({bits}); }
  // A scalar among vectors stands for each component.
  Registers each(Function function, const Registers& a, const Registers& b = {operational::zero},
                 const Registers& c = {operational::zero}) const;
  Registers each_of_operands(Function function) const;
  Register fold(Function function, const Registers& terms) const;
};

Registers concatenated(Registers first, const Registers& second);
// The same bits in pieces of another width, with the lowest first.
Registers regrouped(const Instance& instance, const Registers& pieces, unsigned from, unsigned to);
Registers bitcast(const Instance& instance);

enum class Relaxing : std::uint8_t {
  integers,    // float functions see to their own format
  everything,  // for instructions that only move bits
};

// Calls `lower`, and allows for RelaxedPrecision in its operands and results.
Computed with_precision(Emitter& emitter, const Computation& computation, Relaxing relaxing,
                        const std::function<Computed(const Instance&)>& lower);

Computed lower_product(const Instance& instance, spv::Op opcode);
Computed lower_geometry(const Instance& instance, GLSLstd450 opcode);
Computed lower_integer_dot(const Instance& instance, spv::Op opcode);
Computed lower_ballot(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size);
Computed lower_shuffle(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size);
Computed lower_reduction(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size);

}  // namespace litmus::script::arithmetic
