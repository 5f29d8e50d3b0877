#include "harness/nir/arithmetic/arithmetic.h"
#include "tests/harness/script/arithmetic/calculator.h"

namespace litmus::nir {
namespace {

using script::exactly;
using script::IsAnything;
using script::real;
using script::Scalars;
using Numbers = std::vector<std::uint64_t>;

struct Given {
  std::uint8_t bits;
  Scalars components;
};

std::optional<Scalars> try_alu(std::string_view name, std::uint8_t bits, std::uint8_t components,
                               const std::vector<Given>& given) {
  script::Calculator calculator;
  std::vector<Vector> sources;
  for (const Given& source : given) {
    sources.push_back({source.bits});
    for (const auto& value : source.components) {
      sources.back().components.push_back(calculator.constant(value));
    }
  }
  const auto results =
      lower_alu(calculator, {.name = name, .result = Definition{{}, bits, components}}, sources);
  if (!results) return std::nullopt;
  Scalars scalars;
  for (const auto id : *results) scalars.push_back(calculator[id].front());
  return scalars;
}

script::Scalar alu(std::string_view name, std::uint8_t from, std::uint8_t to,
                   const Scalars& operands) {
  std::vector<Given> given;
  for (const auto& operand : operands) given.push_back({from, {operand}});
  return try_alu(name, to, 1, given).value().at(0);
}

struct Case {
  std::string_view name;
  Numbers operands;
  std::uint64_t result;
  std::uint8_t from = 32;
  std::uint8_t to = from;
};

void check(const std::vector<Case>& cases) {
  for (const auto& [name, operands, result, from, to] : cases) {
    EXPECT_EQ(alu(name, from, to, exactly(operands)), script::Scalar{result}) << name;
  }
}

std::uint64_t f(double value) { return real(value).bits; }

TEST(NirAlu, ShiftsMaskTheirCount) {
  check({{"ishl", {3, 33}, 6},
         {"ishl", {0x81, 9}, 2, 8},
         {"ishl", {1, 33}, 0x200000000, 64},
         {"ushr", {0x80000000, 63}, 1},
         {"ishr", {0x80000000, 36}, 0xf8000000},
         {"ishr", {0x8000, 17}, 0xc000, 16},
         {"urol", {0x80000001, 4}, 0x18},
         {"uror", {0x12, 0}, 0x12, 8},
         {"shfr", {0x12345678, 0x9abcdef0, 40}, 0x789abcde},
         {"bitnz", {4, 34}, 1, 32, 1}});
}

TEST(NirAlu, IntegersWrapOrSaturateAtTheirWidth) {
  check({{"iadd", {0xff, 2}, 1, 8},
         {"iadd3", {0xffffffff, 2, 3}, 4},
         {"irem", {0xfffffff9, 3}, 0xffffffff},
         {"imod", {0xfffffff9, 3}, 2},
         {"imod", {7, 0xfffffffd}, 0xfffffffe},
         {"uadd_sat", {0xfff0, 0x20}, 0xffff, 16},
         {"usub_sat", {1, 2}, 0},
         {"iadd_sat", {0x70, 0x70}, 0x7f, 8},
         {"isub_sat", {0x80, 1}, 0x80, 8},
         {"uadd_carry", {0xffffffff, 1}, 1},
         {"umul_high", {0x80000000, 6}, 3},
         {"imul_2x32_64", {0xffffffff, 2}, 0xfffffffffffffffe, 32, 64},
         {"imul24", {0x1ffffff, 3}, 0xfffffffd},
         {"irhadd", {0xfd, 0}, 0xff, 8},
         {"uabs_isub", {0x80, 0x7f}, 0xff, 8},
         {"sudot_4x8_iadd", {0x02ff, 0x03ff, 1000}, 751},
         {"udot_4x8_uadd_sat", {0xff, 0xff, 0xffffff00}, 0xffffffff}});
}

TEST(NirAlu, FindsAndMovesBits) {
  check({{"find_lsb", {0}, 0xffffffff, 8, 32},
         {"ufind_msb", {0x100000000}, 32, 64, 32},
         {"ifind_msb", {0xfffffff0}, 3},
         {"ufind_msb_rev", {0x00800000}, 8},
         {"uclz", {0}, 32},
         {"bfm", {4, 40}, 0xf00},
         {"bfi", {0xf00, 0x35, 0x1234}, 0x1534},
         {"ubfe", {0xf0000000, 28, 8}, 15},
         {"ubfe", {0xff, 0, 32}, 0},
         {"ibfe", {0xa0, 4, 4}, 0xfffffffa},
         {"ubitfield_extract", {0xdeadbeef, 0, 32}, 0xdeadbeef},
         {"bitfield_insert", {0xffff, 2, 4, 4}, 0xff2f},
         {"extract_i8", {0x8000, 1}, 0xffffff80},
         {"insert_u16", {0x12345, 1}, 0x23450000},
         {"interleave", {3, 1}, 7, 16, 32}});
}

TEST(NirAlu, KnowsEachMakersOperations) {
  check({{"prmt_nv", {0xb740, 0x80332211, 0x88776655}, 0xff885511},
         {"lea_nv", {1, 3, 4}, 49},
         {"byte_perm_amd", {0x88776655, 0x44332211, 0x0d0b0c04}, 0xffff0055},
         {"alignbyte_amd", {0x88776655, 0x44332211, 5}, 0x55443322},
         {"imadsh_mix16", {0x70003, 0x50009, 1}, 0xf0001},
         {"shlg_ir3", {3, 4, 1}, 0x31},
         {"shrm_ir3", {0x1234, 4, 0xff}, 0x23},
         {"ilea_agx", {0x100000000, 0xffffffff, 2}, 0xfffffffc, 64},
         {"imsubshl_agx", {5, 6, 3, 2}, 18},
         {"extr_agx", {0xa0000000, 0xcb, 28, 8}, 0xba},
         {"bounds_agx", {9, 5, 4}, 0}});
}

TEST(NirAlu, AWideBooleanHasEveryBitSet) {
  check({{"ilt", {0xffffffff, 0}, 1, 32, 1},
         {"ilt32", {0xffffffff, 0}, 0xffffffff},
         {"uge16", {5, 5}, 0xffff, 64, 16},
         {"feq32", {f(0.0), f(-0.0)}, 0xffffffff},
         {"inot", {1}, 0, 1},
         {"b2b32", {1}, 0xffffffff, 1, 32},
         {"b2b1", {0xffffffff}, 1, 32, 1},
         {"b2i32", {0xffff}, 1, 16, 32},
         {"b2f32", {1}, f(1), 1, 32},
         {"b32csel", {0xffffffff, 4, 5}, 4}});
}

TEST(NirAlu, FloatsRoundAsIeeeSays) {
  check({{"fadd", {f(0.1), f(0.2)}, 0x3e99999a},
         {"frcp", {f(3)}, 0x3eaaaaab},
         {"ffma", {0x3f800001, 0x3f7fffff, f(-1)}, 0x337ffffe},
         {"fmulz", {0, 0x7f800000}, 0},
         {"fsat", {0x7fc00000}, 0},
         {"fneu", {0x7fc00000, 0x7fc00000}, 1, 32, 1},
         {"fsin_normalized_2_pi", {f(0.25)}, f(1)},
         {"frexp_exp", {f(8)}, 4},
         {"f2f16", {f(65535)}, 0x7c00, 32, 16},
         {"f2f16_rtz", {f(1e6)}, 0x7bff, 32, 16},
         {"f2f16_ru", {0x3f800001}, 0x3c01, 32, 16},
         {"f2fmp", {f(1)}, 0x3c00, 32, 16},
         {"i2f64", {0xff}, 0xbff0000000000000, 8, 64},
         {"f2i32", {f(-2.7)}, 0xfffffffe},
         {"f2i8_sat", {f(-300)}, 0x80, 32, 8},
         {"i2i64", {0x80000000}, 0xffffffff80000000, 32, 64}});
}

TEST(NirAlu, PacksAndUnpacks) {
  check({{"pack_64_2x32_split", {1, 2}, 0x200000001, 32, 64},
         {"unpack_64_2x32_split_y", {0x200000001}, 2, 64, 32},
         {"pack_half_2x16_split", {f(1), f(-2)}, 0xc0003c00},
         {"unpack_half_2x16_split_y", {0xc0003c00}, f(-2)}});
  EXPECT_EQ(try_alu("unpack_32_4x8", 8, 4, {{32, exactly({0x04030201})}}), exactly({1, 2, 3, 4}));
  EXPECT_EQ(try_alu("pack_snorm_4x8", 32, 1, {{32, script::reals({1, -2, 0, 0.25})}}),
            exactly({0x2000817f}));
  EXPECT_EQ(try_alu("unpack_unorm_2x16", 32, 2, {{32, exactly({0xffff0000})}}),
            script::reals({0, 1}));
  EXPECT_EQ(try_alu("pack_32_2x16_split", 32, 2, {{16, exactly({1, 2})}, {16, exactly({3, 4})}}),
            exactly({0x30001, 0x40002}));
}

TEST(NirAlu, WorksAcrossComponents) {
  const Given a{32, script::reals({1, 2, 3})};
  const Given b{32, script::reals({1, 2, 4})};
  EXPECT_EQ(try_alu("fdot3", 32, 1, {a, b}), script::reals({17}));
  EXPECT_EQ(try_alu("ball_iequal3", 1, 1, {a, b}), exactly({0}));
  EXPECT_EQ(try_alu("b32any_fnequal3", 32, 1, {a, b}), exactly({0xffffffff}));
  EXPECT_EQ(try_alu("vec2", 32, 2, {{32, exactly({7})}, {32, exactly({8})}}), exactly({7, 8}));
}

TEST(NirAlu, PoisonAndUndefinedOperandsGiveAnyValue) {
  EXPECT_THAT(alu("udiv", 32, 32, exactly({1, 0})), IsAnything());
  EXPECT_THAT(alu("f2u32", 32, 32, {real(-1)}), IsAnything());
  EXPECT_THAT(alu("ubitfield_extract", 32, 32, exactly({1, 30, 4})), IsAnything());
  EXPECT_THAT(alu("ishl", 32, 32, {{1, script::any_value}, {1}}), IsAnything());
  EXPECT_THAT(alu("fmul", 32, 32, {real(2, 0.25), real(2)}), script::IsWithin(4, 0.51));
}

TEST(NirAlu, RefusesWhatItDoesNotKnow) {
  const Given one{32, exactly({1})};
  EXPECT_EQ(try_alu("cube_amd", 32, 4, {one}), std::nullopt);
  EXPECT_EQ(try_alu("iadd", 32, 1, {one}), std::nullopt);
  EXPECT_EQ(try_alu("iadd", 32, 2, {one, one}), std::nullopt);
  EXPECT_EQ(try_alu("u2u16", 32, 1, {one}), std::nullopt);
  EXPECT_EQ(try_alu("fneg", 8, 1, {{8, exactly({1})}}), std::nullopt);
}

TEST(NirAtomics, UpdateAsTheirNamesSay) {
  const auto after = [](std::string_view name, std::uint64_t old, std::uint64_t operand) {
    return script::call(atomic_update(name, 32).value().function, {old}, {operand}).bits;
  };
  EXPECT_EQ(after("imin", 1, 0xffffffff), 0xffffffff);
  EXPECT_EQ(after("umin", 1, 0xffffffff), 1);
  EXPECT_EQ(after("xchg", 1, 2), 2);
  EXPECT_EQ(after("inc_wrap", 3, 3), 0);
  EXPECT_EQ(after("dec_wrap", 0, 3), 3);
  EXPECT_EQ(after("fadd", f(1), f(2)), f(3));
  EXPECT_FALSE(atomic_update("ordered_add", 64));
}

}  // namespace
}  // namespace litmus::nir
