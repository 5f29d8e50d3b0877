#include "generators/suite/families/updates.h"

#include <array>

namespace litmus::generators::suite {
namespace {

struct Operands {
  Value initial;
  std::array<Value, 4> values;
};

Operands operands_for(Operator op) {
  switch (op) {
    case Operator::bit_and: return {31, {46, 45, 43, 39}};
    case Operator::min: return {5, {-3, 2, -7, 4}};
    case Operator::max: return {-5, {3, -2, 7, -4}};
    case Operator::unsigned_min: return {-5, {3, -9, 7, -6}};
    case Operator::unsigned_max: return {5, {-3, 9, -7, 6}};
    default: return {16, {17, 18, 20, 24}};
  }
}

}  // namespace

Value initial_value_for(Operator op) { return operands_for(op).initial; }

Update nth_update(Operator op, std::size_t n) {
  const Operands operands = operands_for(op);
  return {.op = op, .operand = operands.values.at(n), .expected = operands.initial};
}

bool operator_fits_payload(const Choice& choice) {
  return choice.payload != MemoryKind::image || !is_one_of(choice.op, Operator::min, Operator::max);
}

Axis any_operator(Rule fits) {
  using enum Operator;
  return operator_axis({add, sub, bit_and, bit_or, bit_xor, min, max, unsigned_min, unsigned_max,
                        exchange, compare_exchange},
                       fits);
}

}  // namespace litmus::generators::suite
