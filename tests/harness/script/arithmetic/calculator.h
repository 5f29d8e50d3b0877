// An Emitter that evaluates each step at once, for the active lanes of one subgroup.
#pragma once

#include <gmock/gmock.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "harness/script/arithmetic/arithmetic.h"

namespace litmus::operational {
void PrintTo(const Scalar& scalar, std::ostream* out);
}

namespace litmus::script {

using operational::any_value;
using operational::Scalar;
using Scalars = std::vector<Scalar>;

inline constexpr ScalarType boolean{ScalarType::Kind::boolean, 8};
inline constexpr ScalarType u8{ScalarType::Kind::unsigned_integer, 8};
inline constexpr ScalarType u16{ScalarType::Kind::unsigned_integer, 16};
inline constexpr ScalarType u32{ScalarType::Kind::unsigned_integer, 32};
inline constexpr ScalarType u64{ScalarType::Kind::unsigned_integer, 64};
inline constexpr ScalarType i8{ScalarType::Kind::signed_integer, 8};
inline constexpr ScalarType i16{ScalarType::Kind::signed_integer, 16};
inline constexpr ScalarType i32{ScalarType::Kind::signed_integer, 32};
inline constexpr ScalarType i64{ScalarType::Kind::signed_integer, 64};
inline constexpr ScalarType f16{ScalarType::Kind::floating, 16};
inline constexpr ScalarType f32{ScalarType::Kind::floating, 32};
inline constexpr ScalarType f64{ScalarType::Kind::floating, 64};

Scalar real(double value, float error = 0, ScalarType type = f32);
double value_of(const Scalar& scalar, ScalarType type = f32);
Scalars exactly(const std::vector<std::uint64_t>& bits);
Scalars reals(const std::vector<double>& values);
Scalar call(operational::Function function, const Scalar& a, const Scalar& b = {});

MATCHER(IsAnything, "") { return arg.error == any_value; }
MATCHER_P(IsExactly, value, "") { return arg.error == 0 && value_of(arg) == value; }
MATCHER_P2(IsWithin, value, most, "") {
  return arg.error > 0 && arg.error <= most && std::abs(value_of(arg) - value) <= arg.error;
}

struct Operand {
  ScalarType type;
  Scalars scalars;
  std::uint32_t columns = 1;
};

class Calculator : public Emitter {
 public:
  explicit Calculator(std::vector<std::uint32_t> active = {0});

  Register constant(Scalar value) override;
  Register compute(operational::Function function, Register a, Register b, Register c) override;
  Register select(Register condition, Register if_true, Register if_false) override;
  Register collective(operational::Collective collective, Register a, Register b) override;

  Register add(const Scalars& by_lane);
  Numbers add(const Operand& operand);
  const Scalars& operator[](Register id) const { return registers.at(static_cast<size_t>(id)); }

 private:
  std::vector<std::uint32_t> lanes;
  std::vector<Scalars> registers;
};

Scalars calculate(spv::Op opcode, const std::vector<Shape>& results,
                  const std::vector<Operand>& operands, Precision precision = {});
Scalars calculate(GLSLstd450 opcode, const std::vector<Shape>& results,
                  const std::vector<Operand>& operands, Precision precision = {});

// An instruction whose operands are scalars of one type.
template <typename Opcode>
Scalar on(ScalarType type, Opcode opcode, const Scalars& scalars, Precision precision = {}) {
  std::vector<Operand> operands;
  for (const Scalar& scalar : scalars) operands.push_back({type, {scalar}});
  return calculate(opcode, {{type}}, operands, precision).at(0);
}

}  // namespace litmus::script
