#include "harness/script/answer/truth.h"

#include <algorithm>
#include <cmath>

#include "harness/script/answer/numbers.h"

namespace litmus::script {
namespace {

Truth from_bounds(bool always, bool ever) {
  return always ? Truth::yes : ever ? Truth::within_error : Truth::no;
}

// As in Amber, a NaN equals a NaN. It is neither less nor greater than anything.
Truth compare_unordered(Comparison comparison, bool both) {
  const bool holds = comparison == (both ? Comparison::equal : Comparison::not_equal);
  return holds ? Truth::yes : Truth::no;
}

Truth compare_terms(const Predicate& predicate, std::span<const Slot> slots,
                    const SlotValues& value_of) {
  constexpr ScalarType of_two_constants{ScalarType::Kind::signed_integer, 64};
  long double error = 0;
  bool is_defined = true;
  const auto number = [&](const Predicate::Term& term, const Predicate::Term& other) {
    if (!term.slot) {
      return number_in(term.bits, other.slot ? slots[*other.slot].type : of_two_constants);
    }
    const operational::Scalar value = value_of(*term.slot);
    is_defined = is_defined && !is_undefined(value);
    error += value.error;
    return number_in(value.bits, slots[*term.slot].type);
  };
  const long double left = number(predicate.left, predicate.right);
  const long double right = number(predicate.right, predicate.left);
  if (!is_defined) return Truth::undefined;
  if (std::isunordered(left, right)) {
    return compare_unordered(predicate.comparison, std::isnan(left) && std::isnan(right));
  }

  const long double difference = left == right ? 0 : left - right;  // equal infinities too
  const Truth equal = from_bounds(std::abs(difference) + error <= predicate.tolerance,
                                  std::abs(difference) - error <= predicate.tolerance);
  const Truth less = from_bounds(difference + error < 0, difference - error < 0);
  const Truth greater = from_bounds(difference - error > 0, difference + error > 0);
  switch (predicate.comparison) {
    case Comparison::equal: return equal;
    case Comparison::not_equal: return negated(equal);
    case Comparison::less: return less;
    case Comparison::less_equal: return negated(greater);
    case Comparison::greater: return greater;
    case Comparison::greater_equal: break;
  }
  return negated(less);
}

}  // namespace

Truth negated(Truth truth) {
  return truth == Truth::yes ? Truth::no : truth == Truth::no ? Truth::yes : truth;
}

Truth truth_of(const Predicate& predicate, std::span<const Slot> slots,
               const SlotValues& value_of) {
  if (predicate.kind == Predicate::Kind::compare) return compare_terms(predicate, slots, value_of);
  const bool is_disjunction = predicate.kind == Predicate::Kind::any_of;
  Truth all = Truth::yes;
  for (const Predicate& operand : predicate.operands) {
    const Truth truth = truth_of(operand, slots, value_of);
    all = std::min(all, is_disjunction ? negated(truth) : truth);
  }
  return predicate.kind == Predicate::Kind::all_of ? all : negated(all);
}

}  // namespace litmus::script
