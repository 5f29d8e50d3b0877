#include "litmus/operational/scalar_table.h"

namespace litmus::operational {

Value ScalarTable::value_of(const Scalar& scalar) {
  if (scalar.is_exact() && scalar.bits <= std::numeric_limits<Value>::max())
    return static_cast<Value>(scalar.bits);
  const auto [entry, is_new] = values_.try_emplace(scalar, ~static_cast<Value>(numbered_.size()));
  if (is_new) numbered_.push_back(scalar);
  return entry->second;
}

model::Function ScalarTable::function_of(Operation operation) {
  return {.closure = &closures_.emplace_back(*this, std::move(operation))};
}

Value ScalarTable::Closure::operator()(Value a, Value b, Value c) const {
  return table.value_of(operation(table.scalar_of(a), table.scalar_of(b), table.scalar_of(c)));
}

}  // namespace litmus::operational
