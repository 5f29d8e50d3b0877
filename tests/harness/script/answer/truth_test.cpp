#include "harness/script/answer/truth.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "harness/script/answer/numbers.h"

namespace litmus::script {
namespace {

using operational::Scalar;
using enum Comparison;

constexpr ScalarType f32{ScalarType::Kind::floating, 32};
constexpr ScalarType i8{ScalarType::Kind::signed_integer, 8};
constexpr ScalarType u64{ScalarType::Kind::unsigned_integer, 64};

Scalar real(float value, float error = 0) { return {std::bit_cast<std::uint32_t>(value), error}; }

Predicate comparing(Comparison comparison, std::uint64_t bits, double tolerance = 0) {
  return {Predicate::Kind::compare, comparison, {0}, {std::nullopt, bits}, tolerance};
}

Truth truth_for(const Predicate& predicate, Scalar value, ScalarType type = f32) {
  return truth_of(predicate, std::array{Slot{.type = type}}, [&](std::uint32_t) { return value; });
}

TEST(Truth, IntegersCompareExactlyInTheirOwnType) {
  EXPECT_EQ(truth_for(comparing(less, 0), {0xff}, i8), Truth::yes);
  EXPECT_EQ(truth_for(comparing(equal, ~0ULL), {0xff}, i8), Truth::yes);
  EXPECT_EQ(truth_for(comparing(equal, ~0ULL), {~0ULL - 1}, u64), Truth::no);
  EXPECT_EQ(truth_for(comparing(greater, 1), {~0ULL}, u64), Truth::yes);
  EXPECT_EQ(truth_for(comparing(less_equal, 5), {5}, u64), Truth::yes);
  EXPECT_EQ(truth_for(comparing(greater_equal, 6), {5}, u64), Truth::no);
}

TEST(Truth, AnInexactFloatFailsOnlyThroughoutItsError) {
  const std::uint64_t one = real(1).bits;
  EXPECT_EQ(truth_for(comparing(equal, one), real(1, 0.25)), Truth::within_error);
  EXPECT_EQ(truth_for(comparing(equal, one), real(1.25, 0.25)), Truth::within_error);
  EXPECT_EQ(truth_for(comparing(equal, one), real(1.5, 0.25)), Truth::no);
  EXPECT_EQ(truth_for(comparing(equal, one, 0.5), real(1.25, 0.25)), Truth::yes);
  EXPECT_EQ(truth_for(comparing(not_equal, one), real(1.5, 0.25)), Truth::yes);
  EXPECT_EQ(truth_for(comparing(less, one), real(0.75, 0.25)), Truth::within_error);
  EXPECT_EQ(truth_for(comparing(less_equal, one), real(0.75, 0.25)), Truth::yes);
  EXPECT_EQ(truth_for(comparing(greater, one), real(0.75, 0.25)), Truth::no);
}

TEST(Truth, InfinitiesAndNaNsEqualTheirLike) {
  EXPECT_EQ(truth_for(comparing(equal, real(INFINITY).bits), real(INFINITY)), Truth::yes);
  EXPECT_EQ(truth_for(comparing(equal, real(INFINITY).bits), real(-INFINITY)), Truth::no);
  EXPECT_EQ(truth_for(comparing(equal, real(NAN).bits), real(-NAN)), Truth::yes);
  EXPECT_EQ(truth_for(comparing(greater_equal, 0), real(NAN)), Truth::no);
}

TEST(Truth, AnUndefinedValueDecidesNothing) {
  const Predicate zero = comparing(equal, 0);
  const Predicate always;
  const Predicate never{.kind = Predicate::Kind::any_of};
  const auto with = [&](Predicate::Kind kind, std::vector<Predicate> operands) {
    return truth_for({.kind = kind, .operands = std::move(operands)}, {0, operational::any_value});
  };
  EXPECT_EQ(truth_for(zero, {.unwritten = 1}), Truth::undefined);
  EXPECT_EQ(with(Predicate::Kind::negation, {zero}), Truth::undefined);
  EXPECT_EQ(with(Predicate::Kind::all_of, {zero, always}), Truth::undefined);
  EXPECT_EQ(with(Predicate::Kind::all_of, {zero, never}), Truth::no);
  EXPECT_EQ(with(Predicate::Kind::any_of, {zero, never}), Truth::undefined);
  EXPECT_EQ(with(Predicate::Kind::any_of, {zero, always}), Truth::yes);
}

TEST(Numbers, EachTypeIsPrintedAsItsValue) {
  constexpr ScalarType f16{ScalarType::Kind::floating, 16};
  EXPECT_EQ(describe_value({0x80}, i8), "-128");
  EXPECT_EQ(describe_value({~0ULL}, u64), "18446744073709551615");
  EXPECT_EQ(describe_value({0xbe00}, f16), "-1.5");
  EXPECT_EQ(describe_value({0x7c00}, f16), "inf");
  EXPECT_EQ(number_in(1, f16), std::ldexp(1.0, -24));
  EXPECT_EQ(describe_value(real(0.1F, 0.00125F), f32), "0.1 ± 0.0012");
}

TEST(Numbers, AlternativesAreFoldedAndCut) {
  EXPECT_EQ(describe_values({{1}, {0xff}}, i8), "-1 or 1");
  EXPECT_EQ(describe_values({{0}, {1}, {2}, {4}, {5}}, i8), "one of 0 to 2, 4, 5");
  std::vector<Scalar> even(100);
  for (std::size_t i = 0; i < even.size(); ++i) even[i].bits = 2 * i;
  EXPECT_EQ(describe_values(even, u64), "one of 0, 2, 4, 6, 8, 10, 12, 14 and 92 more, up to 198");
}

}  // namespace
}  // namespace litmus::script
