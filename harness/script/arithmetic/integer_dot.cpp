// Integer dot products. The plain ones wrap. In the accumulating ones only the last addition
// saturates, and an overflow before it leaves the result undefined.
#include <algorithm>

#include "harness/script/arithmetic/lowering.h"

namespace litmus::script::arithmetic {
namespace {

template <Sign sign>
__int128_t whole_number(const Scalar& x, unsigned width) {
  return sign == Sign::is_signed ? __int128_t{sign_extended(x.bits, width)} : x.bits;
}

template <Sign sign>
__int128_t saturated(__int128_t x, unsigned width) {
  const __int128_t largest = low_bits(sign == Sign::is_signed ? width - 1 : width);
  return std::clamp<__int128_t>(x, sign == Sign::is_signed ? -largest - 1 : 0, largest);
}

// The sum has the sign of the first factor.
template <Sign first, Sign second>
Scalar add_product(std::uint32_t width, const Scalar& sum, const Scalar& a, const Scalar& b) {
  __int128_t product = 0;
  if (__builtin_mul_overflow(whole_number<first>(a, width), whole_number<second>(b, width),
                             &product) ||
      product != saturated<first>(product, width)) {
    return {0, any_value};
  }
  const __int128_t total = whole_number<first>(sum, width) + product;
  return {static_cast<std::uint64_t>(total) & low_bits(width),
          total == saturated<first>(total, width) ? error_from(sum, a, b) : any_value};
}

template <Sign sign>
Scalar add_saturating(std::uint32_t width, const Scalar& a, const Scalar& b, const Scalar&) {
  const __int128_t sum = whole_number<sign>(a, width) + whole_number<sign>(b, width);
  return {static_cast<std::uint64_t>(saturated<sign>(sum, width)) & low_bits(width),
          error_from(a, b)};
}

Registers extended_components(const Instance& x, std::size_t index, Sign sign) {
  const bool is_packed = x.operand(index).size() == 1;
  const unsigned given = x.operand_type(index).bits;
  const unsigned width = is_packed ? 8 : given;
  return x.each(resize_integer(sign, width, x.result().type.bits),
                regrouped(x, x.operand(index), given, width));
}

template <Sign first, Sign second>
Registers integer_dot(const Instance& x) {
  const ScalarType type = x.result().type;
  const Registers a = extended_components(x, 0, first);
  const Registers b = extended_components(x, 1, second);
  if (x.computation.operands.size() == 2) {
    return {x.fold(scalar_function(spv::Op::OpIAdd, type),
                   x.each(scalar_function(spv::Op::OpIMul, type), a, b))};
  }
  Register sum = operational::zero;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum = x.emitter.compute({add_product<first, second>, type.bits}, sum, a[i], b[i]);
  }
  return x.each({add_saturating<first>, type.bits}, {sum}, x.operand(2));
}

}  // namespace

Computed lower_integer_dot(const Instance& instance, spv::Op opcode) {
  using enum spv::Op;
  using enum Sign;
  switch (opcode) {
    case OpSDot:
    case OpSDotAccSat: return integer_dot<is_signed, is_signed>(instance);
    case OpUDot:
    case OpUDotAccSat: return integer_dot<is_unsigned, is_unsigned>(instance);
    case OpSUDot:
    case OpSUDotAccSat: return integer_dot<is_signed, is_unsigned>(instance);
    default: return std::nullopt;
  }
}

}  // namespace litmus::script::arithmetic
