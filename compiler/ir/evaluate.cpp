#include "compiler/ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace litmus::compiler {
namespace {

Word reverse_bits(Word word) {
  Word reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (word >> bit & 1) << (31 - bit);
  return reversed;
}

// Hosts differ in the sign of the NaNs that they make.
Word bits_of_result(float number) { return std::bit_cast<Word>(std::isnan(number) ? NAN : number); }

template <typename Integer>
Word saturate(float number) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(number)) return 0;
  return static_cast<Integer>(std::clamp<double>(number, Limits::min(), Limits::max()));
}

}  // namespace

Word evaluate(Op op, Word a, Word b, Word c) {
  const auto signed_a = static_cast<std::int32_t>(a);
  const auto signed_b = static_cast<std::int32_t>(b);
  const auto float_a = std::bit_cast<float>(a);
  const auto float_b = std::bit_cast<float>(b);
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::umul_high: return std::uint64_t{a} * b >> 32;
    case Op::udiv: return b == 0 ? ~Word{0} : a / b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shl: return a << b % 32;
    case Op::ushr: return a >> b % 32;
    case Op::sshr: return signed_a >> b % 32;
    case Op::umin: return std::min(a, b);
    case Op::umax: return std::max(a, b);
    case Op::smin: return std::min(signed_a, signed_b);
    case Op::smax: return std::max(signed_a, signed_b);
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::uless: return a < b;
    case Op::sless: return signed_a < signed_b;
    case Op::select: return a != 0 ? b : c;
    case Op::bit_count: return std::popcount(a);
    case Op::bit_reverse: return reverse_bits(a);
    case Op::find_msb: return 31 - std::countl_zero(a);
    case Op::fadd: return bits_of_result(float_a + float_b);
    case Op::fmul: return bits_of_result(float_a * float_b);
    case Op::freciprocal: return bits_of_result(1 / float_a);
    case Op::ffloor: return bits_of_result(std::floor(float_a));
    case Op::fround_even: return bits_of_result(std::nearbyint(float_a));
    case Op::fequal: return float_a == float_b;
    case Op::fless: return float_a < float_b;
    case Op::unsigned_to_float: return std::bit_cast<Word>(static_cast<float>(a));
    case Op::signed_to_float: return std::bit_cast<Word>(static_cast<float>(signed_a));
    case Op::float_to_unsigned: return saturate<Word>(float_a);
    case Op::float_to_signed: return saturate<std::int32_t>(float_a);
    default: throw std::logic_error("only arithmetic can be evaluated");
  }
}

}  // namespace litmus::compiler
