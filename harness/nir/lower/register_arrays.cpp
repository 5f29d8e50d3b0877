// Out of bounds a load gives an undefined value and a store does nothing. Passes move such loads
// out of the branches that guarded them, so neither is a fault.
#include "harness/nir/lower/register_arrays.h"

namespace litmus::nir {

using operational::Step;
using script::lowering::operator+;

RegisterArray::RegisterArray(Builder& builder, std::uint64_t length,
                             std::span<const std::uint64_t> initial)
    : length_(static_cast<std::uint32_t>(length)) {
  builder.code.spend(length);
  for (std::size_t at = 0; at < length; ++at) {
    const Register made = builder.code.variable(
        at < initial.size() ? operational::Scalar{initial[at]} : script::lowering::undefined);
    if (at == 0) first_ = made;
  }
}

Registers RegisterArray::load(Builder& builder, Register at, std::uint64_t count) const {
  Registers values;
  for (std::uint64_t i = 0; i < count; ++i) {
    const Register place = builder.add(at, builder.constant(i));
    const std::optional<std::uint64_t> known = builder.code.known(place);
    if (known >= length_) {
      values.push_back(builder.code.constant(script::lowering::undefined));
      continue;
    }
    values.push_back(builder.code.append_with_result(known ? Step{.operands = {first_ + *known}}
                                                           : Step{.kind = Step::Kind::get,
                                                                  .operands = {place},
                                                                  .array = first_,
                                                                  .length = length_}));
  }
  return values;
}

void RegisterArray::store(Builder& builder, Register at, const Registers& values,
                          std::uint32_t mask) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i < most_components && (mask >> i & 1U) == 0) continue;
    const Register place = builder.add(at, builder.constant(i));
    if (const std::optional<std::uint64_t> known = builder.code.known(place); !known) {
      builder.code.append({.kind = Step::Kind::set,
                           .operands = {place, values[i]},
                           .array = first_,
                           .length = length_});
    } else if (*known < length_) {
      builder.code.copy(first_ + *known, values[i]);
    }
  }
}

}  // namespace litmus::nir
