// The axiomatic search computes with words, and a workload with scalars of up to 64 bits. So a
// scalar that is large or inexact is known there by its number in this table. Equal scalars have
// equal numbers, and that is all that the search itself asks of a value.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "litmus/operational/workload.h"

namespace litmus::operational {

class ScalarTable {
 public:
  // A value that is not exact would be stored, or decide what is done.
  struct Inexact : std::exception {};
  static const Scalar& exact(const Scalar& value) {
    return value.is_exact() ? value : throw Inexact();
  }

  using Operation = std::function<Scalar(const Scalar&, const Scalar&, const Scalar&)>;

  ScalarTable() = default;
  ScalarTable(const ScalarTable&) = delete;
  ScalarTable& operator=(const ScalarTable&) = delete;

  Value value_of(const Scalar& scalar);
  Scalar scalar_of(Value value) const {
    return value >= 0 ? Scalar{static_cast<std::uint64_t>(value)} : numbered_[~value];
  }

  // The result points into this table.
  model::Function function_of(Operation operation);

 private:
  struct Closure final : model::Function::Closure {
    Closure(ScalarTable& its_table, Operation its_operation)
        : table(its_table), operation(std::move(its_operation)) {}
    Value operator()(Value a, Value b, Value c) const override;

    ScalarTable& table;
    Operation operation;
  };

  std::vector<Scalar> numbered_;
  std::map<Scalar, Value> values_;
  std::deque<Closure> closures_;
};

}  // namespace litmus::operational
