// SPIR-V's arithmetic and subgroup instructions as steps on scalars, with the errors that Vulkan
// allows in floats.
#pragma once

#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

#include "harness/script/script.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

using operational::Register;

// Appends steps to the code that is being lowered.
class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual Register constant(operational::Scalar value) = 0;
  virtual Register compute(operational::Function function, Register a,
                           Register b = operational::zero, Register c = operational::zero) = 0;
  virtual Register select(Register condition, Register if_true, Register if_false) = 0;
  virtual Register collective(operational::Collective collective, Register a,
                              Register b = operational::zero) = 0;
};

// A scalar, a vector, or a matrix column by column.
struct Numbers {
  ScalarType type;
  std::vector<Register> registers;
  std::uint32_t columns = 1;
};

struct Shape {
  ScalarType type;
  std::uint32_t count = 1;  // of scalars
  std::uint32_t columns = 1;
};

// What the module says about one instruction beside its operands.
struct Precision {
  bool is_relaxed = false;  // RelaxedPrecision
  std::optional<spv::FPRoundingMode> rounding;
  // The widths, or-ed together, for which the instruction must respect these execution modes.
  std::uint8_t preserves_denormals = 0;  // DenormPreserve
  std::uint8_t preserves_specials = 0;   // SignedZeroInfNanPreserve
};

struct Computation {
  // One, or the two members of a structure, as for OpIAddCarry and FrexpStruct.
  std::vector<Shape> results;
  std::vector<Numbers> operands;  // the ids after the result, or after an extended opcode
  std::vector<std::uint32_t> literals;
  Precision precision;
};

// The scalars of the results, in order. Nothing if the instruction is not one that is known here.
using Computed = std::optional<std::vector<Register>>;

// Arithmetic, bit, relational, logical and conversion instructions, OpBitcast between numbers, and
// the products of vectors and matrices. Not OpSelect or the composite instructions.
Computed lower_arithmetic(Emitter& emitter, spv::Op opcode, const Computation& computation);

// GLSL.std.450. Modf and Frexp, which take pointers, must be given as ModfStruct and FrexpStruct.
Computed lower_extended(Emitter& emitter, std::uint32_t opcode, const Computation& computation);

// OpGroupNonUniform* and OpSubgroup*KHR. The scope is left out of the operands, and a group
// operation is the first literal, with any cluster size as the second.
Computed lower_subgroup(Emitter& emitter, spv::Op opcode, const Computation& computation,
                        std::uint32_t subgroup_size);

// For lowering's own arithmetic: a core instruction of one or two scalars of one type.
operational::Function scalar_function(spv::Op opcode, ScalarType type);
operational::Function conversion(ScalarType from, ScalarType to);  // by value

// What RelaxedPrecision may leave of a 32-bit number.
operational::Function relax(ScalarType type);

// A normalised texel component to a 32-bit float, and back.
operational::Function from_normalised(ScalarType component);
operational::Function to_normalised(ScalarType component);

// What an atomic read-modify-write other than a compare-exchange makes of the old value and its
// operand. An increment or a decrement must be given the operand 1, and a subtraction is the
// addition of what `negates` asks for, so that all of these commute with each other.
struct Update {
  operational::Function function;
  bool commutes = false;
  bool negates = false;  // the operand must first go through OpSNegate
};
std::optional<Update> atomic_update(spv::Op opcode, ScalarType type);

}  // namespace litmus::script
