// What the lanes compute.
#include <gtest/gtest.h>

#include <bit>

#include "litmus/half.h"
#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {
namespace {

using agx::immediate;
using agx::Instruction;
using agx::Op;
using agx::SpecialRegister;
using agx::Width;

constexpr agx::Operand reg_a = agx::reg(4);
constexpr agx::Operand reg_b = agx::reg(6);
constexpr agx::Operand lane_reg = agx::reg(8);
constexpr agx::Operand buffer_pointer = agx::uniform(0, Width::b64);

constexpr agx::Operand signed_source(agx::Operand operand) {
  operand.sign_extend = true;
  return operand;
}

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

std::uint32_t result_of(Instruction instruction, std::uint32_t a, std::uint32_t b = 0) {
  instruction.dest = in(r0);
  return Shader()
      .thread({}, set(reg_a, a) + set(reg_b, b) + Code{instruction})
      .run()
      .outcomes.at(0)
      .at(0);
}

TEST(Arithmetic, Integers) {
  EXPECT_EQ(result_of({.op = Op::iadd, .src = {reg_a, reg_b}, .shift = 2}, 1, 3), 13);
  EXPECT_EQ(result_of({.op = Op::isub, .src = {reg_a, reg_b}}, 1, 3), -2U);
  EXPECT_EQ(result_of({.op = Op::isub, .src = {reg_a, reg_b}, .saturate = true}, 1, 3), 0);
  EXPECT_EQ(result_of({.op = Op::iadd, .src = {signed_source(reg_a), reg_b}, .saturate = true},
                      0x7fffffff, 3),
            0x7fffffff);
  EXPECT_EQ(result_of({.op = Op::iadd, .src = {signed_source(agx::reg(4, Width::b16)), reg_b}},
                      0xffff, 3),
            2);
  EXPECT_EQ(result_of({.op = Op::imad, .src = {reg_a, reg_b, immediate(1)}}, 6, 7), 43);
  EXPECT_EQ(result_of({.op = Op::asr, .src = {reg_a, reg_b}}, -8U, 2), -2U);
  EXPECT_EQ(result_of({.op = Op::icmpsel,
                       .src = {reg_a, reg_b, immediate(1), immediate(2)},
                       .condition = agx::Condition::slt},
                      -1U, 0),
            1);
  EXPECT_EQ(result_of({.op = Op::icmpsel,
                       .src = {reg_a, reg_b, immediate(1), immediate(2)},
                       .condition = agx::Condition::ult},
                      -1U, 0),
            2);
}

TEST(Arithmetic, Bits) {
  EXPECT_EQ(
      result_of({.op = Op::bfi, .src = {reg_a, reg_b, immediate(4)}, .field_bits = 4}, 0xfff, 0x12),
      0xf2f);
  EXPECT_EQ(result_of({.op = Op::bfi, .src = {immediate(0), reg_a, reg_b}}, 1, 100), 0);
  EXPECT_EQ(result_of({.op = Op::bfeil, .src = {reg_a, reg_b, immediate(4)}, .field_bits = 4},
                      0xfff, 0x12),
            0xff1);
  EXPECT_EQ(result_of({.op = Op::extr, .src = {reg_a, reg_b, immediate(28)}}, 0x10000000, 2), 0x21);
  EXPECT_EQ(
      result_of({.op = Op::bitop, .src = {reg_a, reg_b}, .truth_table = agx::TruthTable::a_xor_b},
                6, 3),
      5);
  EXPECT_EQ(result_of({.op = Op::bitrev, .src = {reg_a}}, 6), 0x60000000);
  EXPECT_EQ(result_of({.op = Op::popcount, .src = {reg_a}}, 0x70001), 4);
  EXPECT_EQ(result_of({.op = Op::find_msb, .src = {reg_a}}, 0), -1U);
  EXPECT_EQ(result_of({.op = Op::interleave, .src = {reg_a, reg_b}}, 3, 2), 0b1101);
}

TEST(Arithmetic, Floats) {
  const agx::Operand one_half = immediate(0x20);
  EXPECT_EQ(result_of({.op = Op::convert, .src = {reg_a}}, 3), bits(3));
  EXPECT_EQ(result_of({.op = Op::convert, .src = {reg_a}, .conversion = agx::Conversion::f_to_u32},
                      bits(2.75)),
            2);
  EXPECT_EQ(result_of({.op = Op::ffma, .src = {reg_a, reg_b, one_half}}, bits(2), bits(3)),
            bits(6.5));
  EXPECT_EQ(result_of({.op = Op::funary, .src = {reg_a}}, bits(-1.5)), bits(-2));
}

TEST(Arithmetic, EveryHalfIsKeptAndATieGoesToTheEvenOne) {
  EXPECT_EQ(from_half(0x3c00), 1);
  EXPECT_EQ(from_half(0x8001), -0x1p-24);
  EXPECT_EQ(from_half(0x7bff), 65504);
  for (std::uint16_t half = 0; half < 0x7bff; ++half) {
    ASSERT_EQ(to_half(-from_half(half)), half | 0x8000);
    ASSERT_EQ(to_half((from_half(half) + from_half(half + 1)) / 2), (half + 1) & ~1);
  }
  EXPECT_EQ(to_half(65519), 0x7bff);
  EXPECT_EQ(to_half(65520), 0x7c00);
  EXPECT_EQ(to_half(1e30), 0x7c00);
  EXPECT_TRUE(std::isnan(from_half(to_half(NAN))));
}

TEST(Arithmetic, SixteenBitFloats) {
  const agx::Operand half_a = agx::reg(reg_a.value, Width::b16);
  const agx::Operand half_b = agx::reg(reg_b.value, Width::b16);
  const auto half_result = [](Instruction instruction, std::uint32_t a, std::uint32_t b) {
    instruction.dest = agx::reg(in(r0).value, Width::b16);
    return Shader()
        .thread({}, set(reg_a, a) + set(reg_b, b) + Code{instruction})
        .run()
        .outcomes.at(0)
        .at(0);
  };
  EXPECT_EQ(half_result({.op = Op::hadd, .src = {half_a, half_b}}, 0x3c00, 0x4000), 0x4200);
  EXPECT_EQ(half_result({.op = Op::hmul, .src = {half_a, half_b}}, 0x0002, 0x3800), 0x0001);
  EXPECT_EQ(half_result({.op = Op::hfma, .src = {half_a, half_b, half_a}}, 0x4000, 0x4200), 0x4800);
  EXPECT_EQ(half_result({.op = Op::convert, .src = {reg_a}}, 2051, 0), to_half(2050));
  EXPECT_EQ(half_result({.op = Op::convert, .src = {reg_a}, .round_to_nearest = true}, 2051, 0),
            to_half(2052));
  EXPECT_EQ(result_of({.op = Op::fadd, .src = {half_a, reg_b}}, 0x3800, bits(2)), bits(2.5));
}

// Lanes 0, 1 and 3 of four run the instruction, with their lane number plus one in reg_a.
Outcome across_lanes(Instruction instruction) {
  instruction.dest = reg_b;
  const Code code = Code{
      {.op = Op::get_sr, .dest = lane_reg, .special = SpecialRegister::thread_index_in_simdgroup},
      {.op = Op::iadd, .dest = reg_a, .src = {lane_reg, immediate(1)}},
      {.op = Op::if_icmp, .src = {lane_reg, immediate(2)}, .condition = agx::Condition::ne},
      instruction,
      {.op = Op::store, .src = {buffer_pointer, lane_reg, reg_b}}};
  return Shader()
      .thread({.lane = 3}, {})
      .everyone(code)
      .watch(x)
      .watch(y)
      .watch(w)
      .run()
      .outcomes.at(0);
}

TEST(AcrossLanes, OnlyActiveLanesTakePart) {
  EXPECT_EQ(across_lanes({.op = Op::reduce, .src = {reg_a}}), (Outcome{7, 7, 7}));
  EXPECT_EQ(across_lanes({.op = Op::reduce, .src = {reg_a}, .prefix = true}), (Outcome{0, 1, 3}));
  EXPECT_EQ(
      across_lanes(
          {.op = Op::reduce, .src = {reg_a}, .reduction = agx::Reduction::umin, .prefix = true}),
      (Outcome{-1U, 1, 1}));
  EXPECT_EQ(
      across_lanes(
          {.op = Op::icmp_ballot, .src = {reg_a, immediate(1)}, .condition = agx::Condition::ne}),
      (Outcome{10, 10, 10}));
  EXPECT_EQ(across_lanes({.op = Op::shuffle, .src = {reg_a, immediate(3)}}), (Outcome{4, 4, 4}));
  EXPECT_EQ(across_lanes({.op = Op::get_sr, .special = SpecialRegister::active_index_in_simdgroup}),
            (Outcome{0, 1, 2}));
}

TEST(AcrossLanes, AnEmptyPrefixIsAsWideAsItsDestination) {
  EXPECT_EQ(across_lanes({.op = Op::reduce,
                          .src = {immediate(3)},
                          .reduction = agx::Reduction::umin,
                          .prefix = true}),
            (Outcome{-1U, 3, 3}));
}

TEST(Stop, InsideABranchEndsOnlyTheLanesThatTakeIt) {
  const Code stop{{.op = Op::stop}};
  const Shader shader =
      Shader()
          .thread({.lane = 1}, if_equal(immediate(0), 1, stop) + store(x, 1) + stop + store(y, 1))
          .thread({}, store(z, 1))
          .thread({.lane = 1}, store(w, 1))
          .watch(x)
          .watch(y)
          .watch(z)
          .watch(w);
  EXPECT_EQ(shader.run().outcomes, (std::vector<Outcome>{{1, 0, 1, 0}}));
}

TEST(Vectors, SkipWordsOutsideTheMaskButNotRegisters) {
  const Code code =
      set(reg_a, 5) + set(reg_b, 6) +
      Code{{.op = Op::store, .src = {buffer_pointer, immediate(0), reg_a}, .mask = 0b1010}};
  EXPECT_EQ(Shader().thread({}, code).watch(x).watch(y).watch(z).watch(w).run().outcomes,
            (std::vector<Outcome>{{0, 5, 0, 6}}));
}

TEST(Vectors, AreSeparateWords) {
  const Code reader = set(in(r1), 0) + Code{{.op = Op::load,
                                             .dest = in(r0),
                                             .src = {buffer_pointer, immediate(x)},
                                             .mask = 0b11,
                                             .coherent = true}};
  EXPECT_EQ(across_threadgroups({store(x, 1) + device_fence() + store(y, 1), reader})
                .run()
                .outcomes.size(),
            4);
}

TEST(Preamble, FillsUniformsFromMemory) {
  const Shader shader = Shader().thread(
      {}, {{.op = Op::bitop, .dest = in(r0), .src = {agx::uniform(20), immediate(0)}}});
  agx::Launch launch = shader.launch();
  launch.memory[0].bytes[4 * y] = 42;
  launch.preamble = assemble(load(r0, y) + Code{{.op = Op::uniform_store,
                                                 .dest = agx::uniform(20, Width::b16),
                                                 .src = {agx::reg(in(r0).value, Width::b16)},
                                                 .mask = 0b11},
                                                {.op = Op::stop}});
  EXPECT_EQ(explore(launch, shader.watched()).outcomes, (std::vector<Outcome>{{42}}));
}

// Lane 3 begins as a helper. All run `first`, lane 0 demotes, and all run `last`, with 1 in reg_a.
Outcome after_demote(const Code& last, bool sample_shading, const Code& first = {}) {
  const Code demote{{.op = Op::sample_mask, .src = {immediate(255), immediate(0)}}};
  const Code code = Code{{.op = Op::get_sr,
                          .dest = lane_reg,
                          .special = SpecialRegister::thread_index_in_simdgroup}} +
                    first + if_equal(lane_reg, 0, demote) + set(reg_a, 1) + last;
  const Shader shader = Shader().everyone(code).watch(x).watch(y).watch(z).watch(w);
  agx::Launch launch = shader.launch();
  launch.quad_coverage = {0b0111};
  launch.sample_shading = sample_shading;
  launch.varyings = {0, 1};
  return explore(launch, shader.watched()).outcomes.at(0);
}

const Code plain_store{{.op = Op::store, .src = {buffer_pointer, lane_reg, reg_a}}};
const Code atomic_add{{.op = Op::atomic, .src = {buffer_pointer, lane_reg, reg_a}}};

TEST(Helpers, HardwareMasksOnlyPlainStoresAndOnlyWithoutSampleShading) {
  EXPECT_EQ(after_demote(plain_store, false), (Outcome{0, 1, 1, 0}));
  EXPECT_EQ(after_demote(plain_store, true), (Outcome{1, 1, 1, 1}));
  EXPECT_EQ(after_demote(atomic_add, false), (Outcome{1, 1, 1, 1}));
}

TEST(Helpers, ASampleThatHasBeenTestedCannotBeKilled) {
  const auto after = [](Op op, unsigned samples, agx::Operand second) {
    return after_demote(plain_store, false, {{.op = op, .src = {immediate(samples), second}}});
  };
  EXPECT_EQ(after(Op::sample_mask, 255, immediate(255)), (Outcome{1, 1, 1, 0}));
  EXPECT_EQ(after(Op::zs_emit, 255, reg_b), (Outcome{1, 1, 1, 0}));
  EXPECT_EQ(after(Op::sample_mask, 0, immediate(255)), (Outcome{0, 1, 1, 0}));
}

TEST(Helpers, NoSpecialRegisterShowsADemote) {
  using enum SpecialRegister;
  for (const SpecialRegister special : {is_active_thread, coverage_mask, input_sample_mask}) {
    const Code read{{.op = Op::get_sr, .dest = reg_a, .special = special}};
    EXPECT_EQ(after_demote(read + atomic_add, false), (Outcome{1, 1, 1, 0}));
  }
}

TEST(Helpers, ReadTheVaryingsThatAreBound) {
  const auto read = [](unsigned which) {
    return Code{{.op = Op::iterate, .dest = reg_a, .src = {immediate(which)}}} + atomic_add;
  };
  EXPECT_EQ(after_demote(read(1), false), Outcome(4, bits(1)));
  EXPECT_THROW(after_demote(read(2), false), Undecided);
}

}  // namespace
}  // namespace litmus::interpreter::rig
