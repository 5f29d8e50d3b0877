#pragma once

#include <algorithm>
#include <cstdint>

#include "litmus/test.h"

namespace litmus {

constexpr bool compare(Comparison comparison, Value left, Value right) {
  switch (comparison) {
    case Comparison::equal: return left == right;
    case Comparison::not_equal: return left != right;
    case Comparison::less: return left < right;
    case Comparison::less_equal: return left <= right;
    case Comparison::greater: return left > right;
    case Comparison::greater_equal: return left >= right;
  }
  return false;
}

// Division by zero gives zero. Either exchange gives `right`.
constexpr Value apply(Operator op, Value left, Value right) {
  const auto a = static_cast<std::uint32_t>(left);
  const auto b = static_cast<std::uint32_t>(right);
  switch (op) {
    case Operator::add: return static_cast<Value>(a + b);
    case Operator::sub: return static_cast<Value>(a - b);
    case Operator::mul: return static_cast<Value>(a * b);
    case Operator::div: return right == 0 ? 0 : static_cast<Value>(std::int64_t{left} / right);
    case Operator::bit_and: return left & right;
    case Operator::bit_or: return left | right;
    case Operator::bit_xor: return left ^ right;
    case Operator::min: return std::min(left, right);
    case Operator::max: return std::max(left, right);
    case Operator::unsigned_min: return static_cast<Value>(std::min(a, b));
    case Operator::unsigned_max: return static_cast<Value>(std::max(a, b));
    case Operator::exchange:
    case Operator::compare_exchange: break;
  }
  return right;
}

}  // namespace litmus
