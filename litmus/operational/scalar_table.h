// The axiomatic search computes with words, and a workload with scalars of up to 64 bits. So a
// scalar too large for a word is known there by its number in this table. Equal scalars have equal
// numbers, and that is all that the search itself asks of a value.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

#include "litmus/operational/workload.h"

namespace litmus::operational {

class ScalarTable {
 public:
  // A function gave a value that is not exact, which a word cannot stand for.
  struct Inexact : std::exception {};

  using Operation = std::function<Scalar(const Scalar&, const Scalar&, const Scalar&)>;

  ScalarTable() = default;
  ScalarTable(const ScalarTable&) = delete;
  ScalarTable& operator=(const ScalarTable&) = delete;

  Value value_of(const Scalar& scalar);
  Scalar scalar_of(Value value) const {
    return {value >= 0 ? static_cast<std::uint64_t>(value) : large_[~value]};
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

  std::vector<std::uint64_t> large_;
  std::unordered_map<std::uint64_t, Value> values_;
  std::deque<Closure> closures_;
};

}  // namespace litmus::operational
