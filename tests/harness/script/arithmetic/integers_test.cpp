#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::script {
namespace {

using enum spv::Op;

constexpr Scalar unknown{5, any_value};
constexpr std::uint64_t ones = ~std::uint64_t{0};

TEST(Integers, WrapAtTheirOwnWidth) {
  EXPECT_EQ(on(u8, OpIAdd, exactly({200, 100})), Scalar{44});
  EXPECT_EQ(on(u16, OpIMul, exactly({300, 300})), Scalar{90000 - 65536});
  EXPECT_EQ(on(u32, OpISub, exactly({0, 1})), Scalar{0xffffffff});
  EXPECT_EQ(on(u64, OpSNegate, exactly({1})), Scalar{ones});
  EXPECT_EQ(on(u8, OpShiftLeftLogical, exactly({0x81, 1})), Scalar{2});
}

TEST(Integers, TakeTheirSignFromTheInstruction) {
  EXPECT_EQ(on(u8, OpSDiv, exactly({0xf9, 2})), Scalar{0xfd});
  EXPECT_EQ(on(i8, OpUDiv, exactly({0xf9, 2})), Scalar{0x7c});
  EXPECT_EQ(on(u16, OpShiftRightArithmetic, exactly({0x8000, 3})), Scalar{0xf000});
  EXPECT_EQ(on(u64, OpSLessThan, exactly({ones, 0})), Scalar{1});
  EXPECT_EQ(on(i64, OpULessThan, exactly({ones, 0})), Scalar{0});
  EXPECT_EQ(on(u8, GLSLstd450SClamp, exactly({0x80, 0xfe, 3})), Scalar{0xfe});
  EXPECT_EQ(calculate(OpSConvert, {{u32}}, {{u8, exactly({0x80})}}), exactly({0xffffff80}));
  EXPECT_EQ(calculate(OpUConvert, {{u32}}, {{i8, exactly({0x80})}}), exactly({0x80}));
}

TEST(Integers, AreAnythingWhereSpirvLeavesThemUndefined) {
  for (const spv::Op opcode : {OpUDiv, OpSDiv, OpUMod, OpSRem, OpSMod}) {
    EXPECT_THAT(on(u32, opcode, exactly({1, 0})), IsAnything());
  }
  for (const spv::Op opcode : {OpSDiv, OpSRem, OpSMod}) {
    EXPECT_THAT(on(i64, opcode, exactly({std::uint64_t{1} << 63, ones})), IsAnything());
  }
  for (const spv::Op opcode : {OpShiftLeftLogical, OpShiftRightLogical, OpShiftRightArithmetic}) {
    EXPECT_THAT(on(u16, opcode, exactly({1, 16})), IsAnything());
    EXPECT_THAT(on(u64, opcode, exactly({1, ones})), IsAnything());
  }
  EXPECT_EQ(on(i8, OpSMod, exactly({0xff, 5})), (Scalar{4, any_value}));
  EXPECT_EQ(on(i8, OpSRem, exactly({0xff, 5})), (Scalar{0xff, any_value}));
  EXPECT_THAT(on(u32, GLSLstd450UClamp, exactly({1, 3, 2})), IsAnything());
  EXPECT_THAT(on(u32, OpBitFieldUExtract, exactly({1, 30, 3})), IsAnything());
  EXPECT_THAT(on(u32, OpBitFieldInsert, exactly({1, 1, 256, 1})), IsAnything());
}

TEST(Integers, PassOnAnUnknownUnlessTheOtherOperandDecides) {
  EXPECT_THAT(on(u32, OpIAdd, {unknown, {0}}), IsAnything());
  EXPECT_THAT(on(u32, OpBitwiseAnd, {unknown, {1}}), IsAnything());
  EXPECT_THAT(on(u32, OpIMul, {{0, any_value}, {3}}), IsAnything());
  EXPECT_THAT(on(boolean, OpLogicalAnd, {{1}, {0, any_value}}), IsAnything());
  EXPECT_EQ(on(u32, OpBitwiseAnd, {unknown, {0}}), Scalar{0});
  EXPECT_EQ(on(u32, OpIMul, {{0}, unknown}), Scalar{0});
  EXPECT_EQ(on(u8, OpBitwiseOr, {{0xff}, unknown}), Scalar{0xff});
  EXPECT_EQ(on(boolean, OpLogicalAnd, {{0}, {1, any_value}}), Scalar{0});
  EXPECT_EQ(calculate(OpAny, {{boolean}}, {{boolean, {{0, any_value}, {0}, {1}}}}), exactly({1}));
}

TEST(Integers, HaveCarriesAndHighHalves) {
  const auto pair = [](spv::Op opcode, ScalarType type, std::uint64_t a, std::uint64_t b) {
    return calculate(opcode, {{type}, {type}}, {{type, {{a}}}, {type, {{b}}}});
  };
  EXPECT_EQ(pair(OpIAddCarry, u32, 0xffffffff, 2), exactly({1, 1}));
  EXPECT_EQ(pair(OpISubBorrow, u8, 1, 2), exactly({0xff, 1}));
  EXPECT_EQ(pair(OpUMulExtended, u64, ones, ones), exactly({1, ones - 1}));
  EXPECT_EQ(pair(OpSMulExtended, i64, ones, 2), exactly({ones - 1, ones}));
}

TEST(Integers, HaveBitFields) {
  EXPECT_EQ(on(u32, OpBitFieldInsert, exactly({0xffff, 0x15, 4, 4})), Scalar{0xff5f});
  EXPECT_EQ(on(u64, OpBitFieldInsert, exactly({7, 1, 64, 0})), Scalar{7});
  EXPECT_EQ(on(u32, OpBitFieldSExtract, exactly({0xa0, 4, 4})), Scalar{0xfffffffa});
  EXPECT_EQ(on(u32, OpBitFieldSExtract, exactly({0xa0, 32, 0})), Scalar{0});
  EXPECT_EQ(on(u32, OpBitReverse, exactly({3})), Scalar{0xc0000000});
  EXPECT_EQ(on(u32, GLSLstd450FindILsb, exactly({0})), Scalar{0xffffffff});
  EXPECT_EQ(on(u32, GLSLstd450FindSMsb, exactly({0xffffffff})), Scalar{0xffffffff});
  EXPECT_EQ(on(u32, GLSLstd450FindSMsb, exactly({0xfffffff0})), Scalar{3});
}

TEST(Integers, HaveDotProducts) {
  const Operand a{u32, exactly({0x000002ff})};
  const Operand b{u32, exactly({0x000003fe})};
  EXPECT_EQ(calculate(OpSDot, {{i32}}, {a, b}), exactly({2 + 6}));
  EXPECT_EQ(calculate(OpUDot, {{u32}}, {a, b}), exactly({255 * 254 + 6}));
  EXPECT_EQ(calculate(OpSUDot, {{i16}}, {a, b}), exactly({0x10000 - 254 + 6}));
  EXPECT_EQ(calculate(OpSDotAccSat, {{i8}}, {a, b, {i8, exactly({125})}}), exactly({127}));
  EXPECT_THAT(calculate(OpUDotAccSat, {{u8}}, {a, b, {u8, exactly({0})}})[0], IsAnything());
  const Operand wide{u64, exactly({ones, ones})};
  EXPECT_THAT(calculate(OpUDotAccSat, {{u64}}, {wide, wide, {u64, {{0}}}})[0], IsAnything());
}

TEST(Integers, AreRegroupedByABitcast) {
  EXPECT_EQ(calculate(OpBitcast, {{u8, 4}}, {{u32, exactly({0x04030201})}}), exactly({1, 2, 3, 4}));
  EXPECT_EQ(calculate(OpBitcast, {{u32, 2}}, {{u16, {{1}, {2}, {3}, unknown}}}),
            (Scalars{{0x20001}, {0x50003, any_value}}));
}

TEST(Integers, KeepOnlySixteenBitsUnderRelaxedPrecision) {
  const Precision relaxed{.is_relaxed = true};
  EXPECT_EQ(on(u32, OpIAdd, exactly({40000, 20000}), relaxed), Scalar{60000});
  EXPECT_EQ(on(i32, OpISub, exactly({1, 2}), relaxed), Scalar{0xffffffff});
  EXPECT_THAT(on(i32, OpIAdd, exactly({20000, 20000}), relaxed), IsAnything());
  EXPECT_THAT(on(u32, OpUDiv, exactly({70000, 7}), relaxed), IsAnything());
}

TEST(AtomicUpdates, CommuteExceptForAnExchange) {
  const Update add = atomic_update(OpAtomicIAdd, u32).value();
  const Update subtract = atomic_update(OpAtomicISub, i32).value();
  EXPECT_TRUE(add.commutes && subtract.negates && add.function == subtract.function);
  EXPECT_EQ(call(atomic_update(OpAtomicSMin, i64)->function, {3}, {ones}), Scalar{ones});
  const Update exchange = atomic_update(OpAtomicExchange, f32).value();
  EXPECT_FALSE(exchange.commutes);
  EXPECT_EQ(call(exchange.function, unknown, real(1, 0.5)), real(1, 0.5));
  EXPECT_FALSE(atomic_update(OpAtomicLoad, u32));
}

TEST(Lowering, DeclinesAnInstructionThatItDoesNotKnow) {
  Calculator calculator;
  const Computation computation{{{f32}}, {calculator.add(Operand{f32, reals({1})})}};
  EXPECT_FALSE(lower_arithmetic(calculator, OpDPdx, computation));
  EXPECT_FALSE(lower_extended(calculator, GLSLstd450InterpolateAtCentroid, computation));
  EXPECT_FALSE(lower_extended(calculator, 4000, computation));
  EXPECT_FALSE(lower_subgroup(calculator, OpGroupNonUniformPartitionNV, computation, 32));
}

}  // namespace
}  // namespace litmus::script
