#include <cmath>

#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::script {
namespace {

using enum spv::Op;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr double ulp = 0x1p-23;  // of 1

Scalar converted(spv::Op opcode, ScalarType from, ScalarType to, Scalar value, Precision how = {}) {
  return calculate(opcode, {{to}}, {{from, {value}}}, how).at(0);
}

TEST(Floats, AreExactWhenNothingIsRounded) {
  EXPECT_THAT(on(f32, OpFAdd, reals({16777215, 1})), IsExactly(16777216));
  EXPECT_THAT(on(f32, OpFMul, reals({1.5, -6})), IsExactly(-9));
  EXPECT_THAT(on(f32, OpFDiv, reals({3, 8})), IsExactly(0.375));
  EXPECT_THAT(on(f32, OpFMod, reals({-3, 2})), IsExactly(1));
  EXPECT_THAT(on(f32, OpFRem, reals({-7, 3})), IsExactly(-1));
  EXPECT_THAT(on(f32, GLSLstd450Fma, reals({2, 3, 4})), IsExactly(10));
  EXPECT_THAT(on(f32, GLSLstd450FMix, reals({2, 6, 0.25})), IsExactly(3));
  EXPECT_THAT(on(f32, GLSLstd450SmoothStep, reals({0, 3, 7})), IsExactly(1));
  EXPECT_EQ(on(f64, OpFAdd, {real(0x1p52, 0, f64), real(1, 0, f64)}), real(0x1p52 + 1, 0, f64));
}

TEST(Floats, KeepZerosExact) {
  EXPECT_THAT(on(f32, OpFDiv, {real(0), real(3, 0.5)}), IsExactly(0));
  EXPECT_THAT(on(f32, OpFMul, {real(3, 0.5), real(0)}), IsExactly(0));
  EXPECT_THAT(on(f32, GLSLstd450Sqrt, reals({0})), IsExactly(0));
  EXPECT_THAT(on(f32, GLSLstd450Pow, reals({0, 2.2})), IsExactly(0));
  EXPECT_THAT(on(f32, GLSLstd450Pow, reals({0, 0.5})), IsWithin(0, 1e-18));
  EXPECT_THAT(calculate(GLSLstd450Length, {{f32}}, {{f32, reals({0, 0, 0})}}), Each(IsExactly(0)));
}

TEST(Floats, MayRoundEitherWay) {
  EXPECT_EQ(on(f32, OpFAdd, reals({1, 1e-30})), real(1, ulp));
  EXPECT_EQ(on(f16, OpFAdd, {real(2048, 0, f16), real(1, 0, f16)}), real(2048, 2, f16));
  EXPECT_EQ(on(f64, OpFAdd, {real(1, 0, f64), real(1e-30, 0, f64)}), real(1, 0x1p-52, f64));
  EXPECT_EQ(converted(OpConvertUToF, u32, f32, {16777217}), real(16777216, 2));
  EXPECT_EQ(converted(OpConvertUToF, u64, f64, {(1ULL << 53) + 1}), real(0x1p53, 2, f64));
}

TEST(Floats, HaveTheBoundsOfVulkansTable) {
  const auto is_between = [](double least, double most) {
    return ::testing::Field(&Scalar::error,
                            ::testing::AllOf(::testing::Ge(least), ::testing::Le(most)));
  };
  EXPECT_THAT(on(f32, OpFDiv, reals({9, 6})), is_between(2.5 * ulp, 5 * ulp));
  EXPECT_THAT(on(f32, GLSLstd450InverseSqrt, reals({0.3})), is_between(2 * ulp, 3 * ulp));
  EXPECT_THAT(on(f32, GLSLstd450Exp2, reals({10})), is_between(23 * 1024 * ulp, 24 * 1024 * ulp));
  EXPECT_THAT(on(f32, GLSLstd450Log, reals({1})), is_between(0x1p-21, 0x1p-21));
  EXPECT_THAT(on(f32, GLSLstd450Sin, reals({0})), is_between(0x1p-11, 0x1p-11));
  EXPECT_THAT(on(f16, GLSLstd450Cos, {Scalar{}}), is_between(0x1p-7, 0x1p-7));
  EXPECT_THAT(on(f32, GLSLstd450Atan, reals({2})), is_between(4096 * ulp, 4097 * ulp));
  EXPECT_THAT(on(f64, OpFDiv, {real(9, 0, f64), real(6, 0, f64)}), is_between(2.5 * ulp, 5 * ulp));
  EXPECT_THAT(on(f32, GLSLstd450Sin, reals({4})), IsAnything());
}

TEST(Floats, AreAnythingOutsideTheirDomain) {
  EXPECT_THAT(on(f32, OpFDiv, reals({0, 0})), IsAnything());
  EXPECT_THAT(on(f32, OpFDiv, {real(1), real(0.1, 0.2)}), IsAnything());
  EXPECT_THAT(on(f32, OpFMul, reals({1e30, 1e30})), IsAnything());
  EXPECT_THAT(on(f32, OpFMul, {real(1, any_value), real(0)}), IsAnything());
  EXPECT_THAT(on(f32, GLSLstd450Sqrt, reals({-1})), IsAnything());
  EXPECT_THAT(on(f32, GLSLstd450Pow, reals({-2, 2})), IsAnything());
  EXPECT_THAT(on(f32, GLSLstd450FClamp, reals({0, 2, 1})), IsAnything());
  EXPECT_THAT(converted(OpConvertFToU, f32, u32, real(-1)), IsAnything());
  EXPECT_THAT(converted(OpConvertFToS, f32, i32, real(0x1p31)), IsAnything());
  EXPECT_THAT(converted(OpConvertFToS, f32, i64, real(NAN)), IsAnything());
  EXPECT_EQ(converted(OpConvertFToS, f32, i32, real(-0x1p31)), Scalar{0x80000000});
}

TEST(Floats, OrderInfinitiesButPromiseNothingOfNans) {
  EXPECT_THAT(on(f32, GLSLstd450FMax, reals({-HUGE_VAL, 2})), IsExactly(2));
  EXPECT_EQ(on(f32, OpFOrdLessThan, reals({2, HUGE_VAL})), Scalar{1});
  EXPECT_THAT(on(f32, OpFAdd, reals({HUGE_VAL, 2})), IsAnything());
  EXPECT_EQ(on(f32, OpFOrdNotEqual, reals({NAN, 2})), (Scalar{0, any_value}));
  EXPECT_EQ(on(f32, OpFUnordEqual, reals({NAN, 2})), (Scalar{1, any_value}));
  EXPECT_EQ(on(f32, GLSLstd450NMin, reals({NAN, 2})), real(2, any_value));
  EXPECT_EQ(on(f32, OpIsNan, {real(2, 1)}), Scalar{0});
}

TEST(Floats, AGivenNanOrInfinityKeepsItsClass) {
  EXPECT_EQ(on(f32, OpIsInf, reals({HUGE_VAL})), Scalar{1});
  const Scalar narrowed = call(conversion(f32, f16), real(NAN));
  EXPECT_FALSE(narrowed.is_exact());
  EXPECT_EQ(on(f16, OpIsNan, {narrowed}), Scalar{1});
  EXPECT_EQ(on(f16, OpIsInf, {narrowed}), Scalar{0});
  EXPECT_THAT(on(f32, OpIsNan, {on(f32, OpFDiv, reals({0, 0}))}), IsAnything());
}

TEST(Floats, FollowIeeeWhereAnExecutionModeAsks) {
  const Precision specials{.preserves_specials = 32};
  EXPECT_THAT(on(f32, OpFDiv, reals({-1, 0}), specials), IsExactly(-HUGE_VAL));
  EXPECT_THAT(on(f32, OpFDiv, reals({1, HUGE_VAL}), specials), IsExactly(0));
  const Scalar nan = on(f32, OpFSub, reals({HUGE_VAL, HUGE_VAL}), specials);
  EXPECT_EQ(on(f32, OpFOrdLessThan, {real(1), nan}, specials), Scalar{0});
  EXPECT_THAT(on(f32, OpFMul, {real(HUGE_VAL), real(0, 1)}, specials), IsAnything());
  EXPECT_THAT(on(f32, OpFMul, reals({1e30, 1e30}), specials), IsAnything());
  EXPECT_THAT(on(f32, OpFAdd, reals({0x1p-140, 0}), {.preserves_denormals = 32}),
              IsExactly(0x1p-140));
  EXPECT_FALSE(on(f32, OpFAdd, reals({0x1p-140, 0}), {.preserves_denormals = 16}).is_exact());
}

TEST(Floats, MayBeFlushed) {
  EXPECT_EQ(on(f32, OpFMul, reals({0x1p-100, 0x1p-30})), real(0x1p-130, 0x1p-130));
  EXPECT_EQ(on(f32, OpFMul, reals({0x1p-130, 0x1p100})), real(0x1p-30, 0x1p-30));
  EXPECT_THAT(on(f32, OpFOrdGreaterThan, reals({0x1p-130, 0})), IsAnything());
  EXPECT_THAT(on(f32, OpQuantizeToF16, reals({1e-6})), IsExactly(0));
}

TEST(Floats, BecomeExactAgainWhereTheWholeIntervalAgrees) {
  const Scalar x = real(2.5, 0.25);
  EXPECT_EQ(on(f32, OpFOrdLessThan, {x, real(3)}), Scalar{1});
  EXPECT_EQ(on(f32, OpFOrdLessThanEqual, {x, real(2.75)}), Scalar{1});
  EXPECT_THAT(on(f32, OpFOrdLessThan, {x, real(2.75)}), IsAnything());
  EXPECT_THAT(on(f32, OpFOrdEqual, {x, x}), IsAnything());
  EXPECT_THAT(on(f32, GLSLstd450Floor, {x}), IsExactly(2));
  EXPECT_THAT(on(f32, GLSLstd450FMin, {x, real(1)}), IsExactly(1));
  EXPECT_THAT(on(f32, GLSLstd450Step, {real(2), x}), IsExactly(1));
  EXPECT_EQ(on(f32, GLSLstd450FAbs, {real(-2.5, 0.25)}), x);
  EXPECT_EQ(on(f32, GLSLstd450Floor, {real(2, 0.25)}), real(2, 1));
  EXPECT_EQ(converted(OpConvertFToU, f32, u32, x), Scalar{2});
  EXPECT_THAT(converted(OpConvertFToU, f32, u32, on(f32, OpFDiv, reals({6, 3}))), IsAnything());
}

TEST(Floats, RoundAHalfEitherWayUnlessToEven) {
  EXPECT_EQ(on(f32, GLSLstd450Round, reals({2.5})), real(2, 1));
  EXPECT_THAT(on(f32, GLSLstd450RoundEven, reals({2.5})), IsExactly(2));
}

TEST(Floats, HaveBitsOnlyWhenTheyAreCertain) {
  EXPECT_EQ(converted(OpBitcast, f32, u32, real(1)), Scalar{0x3f800000});
  EXPECT_THAT(converted(OpBitcast, f32, u32, real(1, ulp)), IsAnything());
  EXPECT_THAT(converted(OpBitcast, f32, u32, real(-0.0)), IsAnything());
}

TEST(Floats, FollowARoundingModeAndRelaxedPrecision) {
  const Scalar x = real(2051);
  EXPECT_EQ(converted(OpFConvert, f32, f16, x), real(2052, 2, f16));
  EXPECT_EQ(converted(OpFConvert, f32, f16, x, {.rounding = spv::FPRoundingMode::RTZ}),
            real(2050, 0, f16));
  const Precision relaxed{.is_relaxed = true};
  EXPECT_THAT(on(f32, OpFAdd, reals({2, 3}), relaxed), IsExactly(5));
  EXPECT_EQ(on(f32, OpFSub, reals({2051, 2050}), relaxed), real(1, 1));
  EXPECT_THAT(on(f32, OpFMul, reals({200, 200}), relaxed), IsAnything());
}

TEST(Floats, SplitAndScale) {
  const Operand x{f32, reals({-12.5, 0})};
  EXPECT_EQ(calculate(GLSLstd450ModfStruct, {{f32, 2}, {f32, 2}}, {x}), reals({-0.5, 0, -12, 0}));
  EXPECT_EQ(calculate(GLSLstd450FrexpStruct, {{f32, 2}, {i32, 2}}, {x}),
            (Scalars{real(-12.5 / 16), real(0), {4}, {0}}));
  EXPECT_EQ(calculate(GLSLstd450Ldexp, {{f32, 2}}, {x, {i8, exactly({0xff, 9})}}),
            reals({-6.25, 0}));
}

TEST(Floats, PackAndUnpack) {
  EXPECT_EQ(calculate(GLSLstd450PackSnorm4x8, {{u32}}, {{f32, reals({-3, 0, 0.25, 1})}}),
            exactly({0x7f200081}));
  EXPECT_EQ(calculate(GLSLstd450PackHalf2x16, {{u32}}, {{f32, reals({1, -2})}}),
            exactly({0xc0003c00}));
  EXPECT_THAT(calculate(GLSLstd450UnpackSnorm2x16, {{f32, 2}}, {{u32, exactly({0x40008000})}}),
              ElementsAre(IsExactly(-1), IsWithin(16384.0 / 32767, 4 * ulp)));
  EXPECT_THAT(call(from_normalised(u8), {255}), IsExactly(1));
  EXPECT_EQ(call(to_normalised(i8), real(-2)), Scalar{0x81});
  EXPECT_EQ(call(to_normalised(u8), real(0.25)), (Scalar{64, 1}));
  EXPECT_THAT(call(from_normalised(u8), {64, 1}), IsWithin(0.25, 0.004));
  EXPECT_THAT(call(to_normalised(u8), real(0.25, any_value)), IsAnything());
}

TEST(Matrices, AreMultipliedColumnByColumn) {
  const Operand tall{f32, reals({1, 2, 3, 4, 5, 6}), 2};
  const Operand two{f32, reals({1, 10})};
  const Operand three{f32, reals({1, 10, 100})};
  EXPECT_EQ(calculate(OpMatrixTimesVector, {{f32, 3}}, {tall, two}), reals({41, 52, 63}));
  EXPECT_EQ(calculate(OpVectorTimesMatrix, {{f32, 2}}, {three, tall}), reals({321, 654}));
  EXPECT_EQ(calculate(OpTranspose, {{f32, 6, 3}}, {tall}), reals({1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(calculate(OpOuterProduct, {{f32, 6, 2}}, {three, two}),
            reals({1, 10, 100, 10, 100, 1000}));
  EXPECT_EQ(calculate(OpMatrixTimesMatrix, {{f32, 6, 2}}, {tall, {f32, reals({1, 10, 0, 2}), 2}}),
            reals({41, 52, 63, 8, 10, 12}));
}

TEST(Matrices, HaveDeterminantsAndInverses) {
  const Operand matrix{f32, reals({1, 0, 5, 2, 1, 6, 3, 4, 0}), 3};
  EXPECT_EQ(calculate(GLSLstd450Determinant, {{f32}}, {matrix}), reals({1}));
  EXPECT_EQ(calculate(GLSLstd450MatrixInverse, {{f32, 9, 3}}, {matrix}),
            reals({-24, 20, -5, 18, -15, 4, 5, -4, 1}));
  EXPECT_THAT(calculate(GLSLstd450MatrixInverse, {{f32, 4, 2}}, {{f32, reals({1, 2, 2, 4}), 2}}),
              Each(IsAnything()));
}

TEST(Matrices, MayOverflowInAnotherExpansionOfADeterminant) {
  const Operand diagonal{f32, reals({1e-20, 0, 0, 0, 1e20, 0, 0, 0, 1e20}), 3};
  EXPECT_THAT(calculate(GLSLstd450Determinant, {{f32}}, {diagonal}), Each(IsAnything()));
}

TEST(Vectors, HaveGeometry) {
  const Operand down{f32, reals({3, -4, 0})};
  const Operand up{f32, reals({0, 1, 0})};
  EXPECT_THAT(calculate(GLSLstd450Cross, {{f32, 3}}, {down, up}),
              ElementsAre(IsExactly(0), IsExactly(0), IsExactly(3)));
  EXPECT_EQ(calculate(GLSLstd450Reflect, {{f32, 3}}, {down, up}), reals({3, 4, 0}));
  EXPECT_EQ(calculate(GLSLstd450FaceForward, {{f32, 3}}, {up, down, up}), up.scalars);
  EXPECT_THAT(calculate(GLSLstd450Length, {{f32}}, {down}), Each(IsWithin(5, 32 * ulp)));
  const Operand grazing{f32, reals({0.8, -0.6, 0})};
  EXPECT_THAT(calculate(GLSLstd450Refract, {{f32, 3}}, {grazing, up, {f32, reals({2})}}),
              Each(IsExactly(0)));
  const Operand rough{f32, {real(1, 0.01), real(2, 0.01)}};
  EXPECT_THAT(calculate(GLSLstd450Distance, {{f32}}, {rough, rough}), Each(IsWithin(0, 0.03)));
}

TEST(Vectors, AddTheirProductsInAnyOrder) {
  const Operand ones{f32, reals({1, 1, 1})};
  const Scalar sum = calculate(OpDot, {{f32}}, {{f32, reals({1e8, -1e8, 1})}, ones})[0];
  EXPECT_EQ(value_of(sum), 1);
  EXPECT_GE(sum.error, 7);
}

}  // namespace
}  // namespace litmus::script
