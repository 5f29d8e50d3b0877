// Seeded checks that a result's error covers what a device could give. The host's own arithmetic,
// in each rounding mode, stands for the device.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <random>

#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::script {
namespace {

using enum spv::Op;

class Bounds : public ::testing::Test {
 protected:
  double uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  }

  Scalar any_input(ScalarType type) {
    const double whole = std::floor(uniform(-4, 5));
    const double scaled = uniform(-1, 1) * std::exp2(uniform(-30, 14));
    const double tiny = uniform(-4, 4) * 0x1p-126;
    const std::array values{whole, whole / 2, uniform(-3, 3), uniform(0, 1), scaled, tiny};
    const double value = values.at(random() % values.size());
    const std::array errors{0.0, 0.0, std::abs(value) * std::exp2(uniform(-22, -1)), 0.125};
    return real(value, errors.at(random() % errors.size()), type);
  }

  Scalar moved(const Scalar& x, ScalarType type) {
    const double from = value_of(x, type);
    const Scalar to = real(from + x.error * std::clamp(uniform(-2, 2), -1.0, 1.0), 0, type);
    return std::abs(static_cast<long double>(value_of(to, type)) - from) <= x.error
               ? to
               : Scalar{x.bits};
  }

  template <typename Opcode>
  void check_moving_inputs(Opcode opcode, ScalarType type, std::size_t operands,
                           std::uint32_t count = 1, std::uint32_t columns = 1) {
    int bounded = 0;
    for (int trial = 0; trial < 300; ++trial) {
      std::vector<Operand> given(operands, {type, Scalars(count), columns});
      std::vector<Operand> actual = given;
      for (std::size_t i = 0; i < operands * count; ++i) {
        given[i / count].scalars[i % count] = any_input(type);
        actual[i / count].scalars[i % count] = moved(given[i / count].scalars[i % count], type);
      }
      const Scalars bounds = calculate(opcode, {{type, count}}, given);
      const Scalars results = calculate(opcode, {{type, count}}, actual);
      for (std::size_t i = 0; i < bounds.size(); ++i) {
        if (bounds[i].error == any_value) continue;
        ++bounded;
        ASSERT_NEAR(value_of(results[i], type), value_of(bounds[i], type), bounds[i].error)
            << "opcode " << static_cast<int>(opcode) << ", " << +type.bits << " bits, from "
            << value_of(given[0].scalars[0], type);
      }
    }
    EXPECT_GT(bounded, 10) << "opcode " << static_cast<int>(opcode) << ", " << +type.bits;
  }

  // Combines the terms in a random order and grouping, rounding each step a random way.
  float in_any_order(std::vector<float> terms, float (*combine)(float, float)) {
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    const int mode = modes.at(random() % modes.size());
    const bool is_chain = random() % 2 == 0;
    std::ranges::shuffle(terms, random);
    while (terms.size() > 1) {
      const float last = terms.back();
      terms.pop_back();
      float& other = is_chain ? terms.back() : terms[random() % terms.size()];
      std::fesetround(mode);
      other = combine(other, last);
      std::fesetround(FE_TONEAREST);
    }
    return terms.front();
  }

  std::vector<float> any_terms(std::size_t count, double low) {
    const int style = random() % 3;
    std::vector<float> terms(count);
    for (float& term : terms) {
      term = uniform(low, 2) * std::exp2(style == 0 ? 0 : uniform(0, 20));
      if (style == 2) term = std::round(term);
    }
    return terms;
  }

  static float plus(float a, float b) { return a + b; }
  static float times(float a, float b) { return a * b; }

  std::mt19937 random{12};
};

TEST_F(Bounds, HoldWhenScalarsMoveWithinTheirErrors) {
  for (const ScalarType type : {f16, f32, f64}) {
    for (const spv::Op opcode : {OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFMod, OpFOrdEqual,
                                 OpFOrdLessThan, OpFUnordGreaterThanEqual, OpFUnordNotEqual}) {
      check_moving_inputs(opcode, type, 2);
    }
    for (int opcode = GLSLstd450Round; opcode <= GLSLstd450InverseSqrt; ++opcode) {
      if (opcode == GLSLstd450SAbs || opcode == GLSLstd450SSign) continue;
      const bool is_binary = opcode == GLSLstd450Atan2 || opcode == GLSLstd450Pow;
      check_moving_inputs(static_cast<GLSLstd450>(opcode), type, is_binary ? 2 : 1);
    }
    for (const GLSLstd450 opcode : {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450Step}) {
      check_moving_inputs(opcode, type, 2);
    }
    for (const GLSLstd450 opcode :
         {GLSLstd450FClamp, GLSLstd450FMix, GLSLstd450SmoothStep, GLSLstd450Fma}) {
      check_moving_inputs(opcode, type, 3);
    }
  }
}

TEST_F(Bounds, HoldWhenVectorsMoveWithinTheirErrors) {
  check_moving_inputs(OpDot, f32, 2, 4);
  check_moving_inputs(GLSLstd450Normalize, f32, 1, 3);
  check_moving_inputs(GLSLstd450Distance, f32, 2, 3);
  check_moving_inputs(GLSLstd450Reflect, f32, 2, 3);
  check_moving_inputs(GLSLstd450FaceForward, f32, 3, 3);
  check_moving_inputs(GLSLstd450Refract, f32, 3);
  check_moving_inputs(GLSLstd450MatrixInverse, f32, 1, 9, 3);
}

TEST_F(Bounds, HoldWhenAProductIsFusedWithASum) {
  for (int trial = 0; trial < 2000; ++trial) {
    const auto a = static_cast<float>(uniform(1, 2));
    const auto b = static_cast<float>(uniform(1, 2));
    const float c = trial % 2 == 0 ? -times(a, b) : static_cast<float>(uniform(-4, 0));
    const Scalar bound = on(f32, OpFAdd, {on(f32, OpFMul, reals({a, b})), real(c)});
    ASSERT_NEAR(std::fma(a, b, c), value_of(bound), bound.error);
  }
}

TEST_F(Bounds, HoldForASubgroupInAnyOrder) {
  for (int trial = 0; trial < 1000; ++trial) {
    const bool adds = trial % 2 == 0;
    const std::vector<float> terms = any_terms(1 + random() % (adds ? 32 : 6), -2);
    std::vector<std::uint32_t> lanes(terms.size());
    std::iota(lanes.begin(), lanes.end(), 0);
    Calculator calculator(lanes);
    const Numbers operand{f32, {calculator.add(reals({terms.begin(), terms.end()}))}};
    const spv::Op opcode = adds ? OpGroupNonUniformFAdd : OpGroupNonUniformFMul;
    const Computed result = lower_subgroup(calculator, opcode, {{{f32}}, {operand}, {0}}, 32);
    const Scalar bound = calculator[result->front()].front();
    ASSERT_NE(bound.error, any_value);
    for (int order = 0; order < 10; ++order) {
      ASSERT_NEAR(in_any_order(terms, adds ? plus : times), value_of(bound), bound.error);
    }
  }
}

TEST_F(Bounds, HoldForAtomicAddsOfOneSignInAnyOrder) {
  const operational::Function add = atomic_update(OpAtomicFAddEXT, f32)->function;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<float> terms = any_terms(2 + random() % 200, 0);
    // The order that rounds least is the hardest to bound the others from.
    if (trial % 2 == 0) std::ranges::sort(terms);
    Scalar bound;
    for (const float term : terms) bound = call(add, bound, real(term));
    ASSERT_LE(bound.error, value_of(bound) * 2e-3);
    for (int order = 0; order < 10; ++order) {
      ASSERT_NEAR(in_any_order(terms, plus), value_of(bound), bound.error);
    }
  }
}

TEST_F(Bounds, HoldWhenALargeAtomicAddWouldHaveSwallowedTheOthers) {
  const operational::Function add = atomic_update(OpAtomicFAddEXT, f32)->function;
  EXPECT_GE(call(add, real(1000), real(0x1p30)).error, 1000);
  EXPECT_GE(call(add, call(add, real(1e8), real(-1e8)), real(1)).error, 8);
}

TEST_F(Bounds, AreZeroForAtomicAddsOfSmallWholeNumbersAndQuarters) {
  const operational::Function add = atomic_update(OpAtomicFAddEXT, f32)->function;
  Scalar total;
  for (int i = 0; i < 1000; ++i) total = call(add, total, real(i % 2 == 0 ? 3 : -0.25));
  EXPECT_THAT(total, IsExactly(1375));
  EXPECT_THAT(call(add, real(16777215), real(1)), IsExactly(16777216));
}

}  // namespace
}  // namespace litmus::script
